#include "raster/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>
#include <span>
#include <utility>

#include "runtime/words.hpp"
#include "tacheo/format.hpp"

namespace tacheo {
namespace {

// Each list of spellings is in lower case, without punctuation, and delimited by spaces.
constexpr std::array<std::pair<std::string_view, double>, 11> kLengthUnits{{
    {" m metre metres meter meters gpm masl mamsl maod mod mahd ", 1},
    {" ft foot feet internationalfoot internationalfeet intlft ftintl footinternational ", 0.3048},
    {" usft ftus footus feetus usfoot usfeet ussurveyfoot ussurveyfeet ussurveyft surveyfoot surveyfeet "
     "footussurvey feetussurvey ftussurvey ",
     1200.0 / 3937},
    {" km kilometre kilometres kilometer kilometers ", 1000},
    {" dm decimetre decimetres decimeter decimeters ", 0.1},
    {" cm centimetre centimetres centimeter centimeters ", 0.01},
    {" mm millimetre millimetres millimeter millimeters ", 0.001},
    {" in inch inches ", 0.0254},
    {" yd yard yards ", 0.9144},
    {" fath fathom fathoms ", 1.8288},
    {" mi mile miles ", 1609.344},
}};

// Words that start a reference to the vertical datum.
constexpr std::string_view kDatumWords =
    " above below relative rel asl amsl msl bsl aod od odn ahd nap navd ngvd cgvd dhhn egm wgs mllw lat "
    "ellipsoid "
    "ellipsoidal orthometric geoid height elevation depth positive ";
// In degrees.
constexpr std::array<std::pair<std::string_view, double>, 4> kAngleUnits{{
    {" rad radian radians ", 180 / std::numbers::pi},
    {" grad grads gon gons grade grades ", 0.9},
    {" arcmin arcminute arcminutes angularminute ", 1.0 / 60},
    {" arcsec arcsecond arcseconds angularsecond ", 1.0 / 3600},
}};

constexpr std::array<std::string_view, 3> kDepthWords{"below", "depth", "down"};
constexpr std::string_view kPlaceholders = " unknown unspecified undefined none na ";

bool is_listed(std::string_view list, std::span<const std::string> words) {
  return list.contains(format_text(" {} ", words | std::views::join | std::ranges::to<std::string>()));
}

}  // namespace

bool is_unit_unstated(std::string_view text) {
  return text.find_first_not_of(" \t") == std::string_view::npos ||
         is_listed(kPlaceholders, split_words(text));
}

std::optional<LengthUnit> parse_length_unit(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  double factor = 1;
  if (const auto parsed = std::from_chars(text.data(), text.data() + text.size(), factor);
      parsed.ec == std::errc())
    text.remove_prefix(static_cast<size_t>(parsed.ptr - text.data()));
  const std::vector<std::string> words = split_words(text);
  // Operators and digits make a derived unit, such as m2 or m/10, unless they belong to a datum.
  const bool is_plain = text.find_first_of("0123456789/*^") == std::string_view::npos;
  for (size_t count = words.size(); count > 0 && factor > 0; --count) {
    const auto rest = std::span(words).subspan(count);
    // "m a.s.l." has a datum, and "m a-1" has none.
    const bool has_datum =
        !rest.empty() && (is_listed(kDatumWords, rest.first(1)) || is_listed(kDatumWords, rest));
    const bool is_depth =
        is_listed(" bsl ", rest) || std::ranges::find_first_of(rest, kDepthWords) != rest.end();
    for (const auto& [spellings, metres] : kLengthUnits) {
      if ((has_datum || (is_plain && rest.empty())) && is_listed(spellings, std::span(words).first(count)))
        return LengthUnit{factor * metres, is_depth};
    }
  }
  return std::nullopt;
}

std::optional<double> parse_angle_unit(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  for (const auto& [spellings, degrees] : kAngleUnits) {
    if (is_listed(spellings, words)) return degrees;
  }
  const auto is_degree = [](const std::string& word) { return word == "deg" || word.starts_with("degree"); };
  return std::ranges::any_of(words, is_degree) || text.starts_with("°") ? std::optional(1.0) : std::nullopt;
}

}  // namespace tacheo

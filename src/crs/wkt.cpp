#include "crs/wkt.hpp"

#include <algorithm>
#include <charconv>

#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

constexpr size_t kMaxWktDepth = 32;

class WktParser {
 public:
  explicit WktParser(std::string_view wkt) : wkt_(wkt) {}

  WktNode parse_root() {
    WktNode root = parse_node(0);
    if (offset_ < wkt_.size()) fail();
    return root;
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(format_text("the WKT of the CRS is malformed at offset {}: '{:.60}'", offset_, wkt_));
  }

  void skip_spaces() { offset_ = std::min(wkt_.find_first_not_of(" \t\r\n", offset_), wkt_.size()); }

  bool accept(char delimiter) {
    skip_spaces();
    const bool is_next = offset_ < wkt_.size() && wkt_[offset_] == delimiter;
    offset_ += is_next;
    return is_next;
  }

  WktNode parse_node(size_t depth) {
    skip_spaces();
    const size_t start = offset_;
    // A doubled quote inside text reads as the end of one quoted run and the start of the next.
    while (wkt_.substr(offset_).starts_with('"')) {
      const size_t closing_quote = wkt_.find('"', offset_ + 1);
      if (closing_quote == std::string_view::npos) fail();
      offset_ = closing_quote + 1;
    }
    offset_ = std::min(wkt_.find_first_of("[], \t\r\n", offset_), wkt_.size());
    if (offset_ == start || depth > kMaxWktDepth) fail();
    WktNode node{std::string(wkt_.substr(start, offset_ - start))};
    if (!accept('[')) return node;
    do {
      node.children.push_back(parse_node(depth + 1));
    } while (accept(','));
    if (!accept(']')) fail();
    skip_spaces();
    return node;
  }

  std::string_view wkt_;
  size_t offset_ = 0;
};

}  // namespace

WktNode WktNode::parse(std::string_view wkt) { return WktParser(wkt).parse_root(); }

std::string WktNode::to_wkt() const {
  std::string wkt = token;
  for (const WktNode& child : children) (wkt += &child == children.data() ? '[' : ',') += child.to_wkt();
  return children.empty() ? wkt : wkt + ']';
}

const WktNode* WktNode::find_child(std::string_view keyword) const {
  const auto found = std::ranges::find(children, keyword, &WktNode::token);
  return found == children.end() ? nullptr : &*found;
}

const WktNode* WktNode::find_descendant(std::string_view keyword) const {
  for (const WktNode& child : children) {
    if (const WktNode* found = child.token == keyword ? &child : child.find_descendant(keyword)) return found;
  }
  return nullptr;
}

std::string_view WktNode::get_text(size_t index) const {
  if (index >= children.size()) return {};
  const std::string_view text = children[index].token;
  return text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

double WktNode::get_number(size_t index) const {
  const std::string_view text = get_text(index);
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    throw InputError(format_text("{} in the WKT of the CRS has '{}' in place of a number", token, text));
  return value;
}

}  // namespace tacheo

#include "bindings.hpp"

namespace tacheo::r {
namespace {

using namespace cpp11::literals;

std::optional<uint64_t> byte_count(SEXP value) {
  const std::optional<double> bytes = optional_number(value);
  if (!bytes) return std::nullopt;
  return static_cast<uint64_t>(std::min(*bytes, 0x1p63));
}

template <class Column, class Record, class Field>
Column column_of(const std::vector<Record>& records, Field field) {
  Column column(static_cast<R_xlen_t>(records.size()));
  for (size_t i = 0; i < records.size(); ++i)
    column[static_cast<R_xlen_t>(i)] = std::invoke(field, records[i]);
  return column;
}

template <class Record, class Field>
cpp11::writable::strings texts(const std::vector<Record>& records, Field field) {
  return column_of<cpp11::writable::strings>(
      records, [&](const Record& record) { return cpp11::r_string(std::invoke(field, record)); });
}

template <class Record>
cpp11::writable::logicals flags(const std::vector<Record>& records, bool Record::* field) {
  return column_of<cpp11::writable::logicals>(
      records, [&](const Record& record) { return cpp11::r_bool(record.*field); });
}

cpp11::writable::doubles counts(const std::vector<Event>& log, uint64_t Event::* field) {
  return column_of<cpp11::writable::doubles>(
      log, [&](const Event& event) { return static_cast<double>(event.*field); });
}

}  // namespace

std::optional<double> optional_number(SEXP value) {
  if (value == R_NilValue) return std::nullopt;
  return cpp11::as_cpp<double>(value);
}

std::optional<std::string> to_optional_text(SEXP value) {
  if (value == R_NilValue) return std::nullopt;
  return text(value);
}

Call::Call(const cpp11::list& arguments) {
  const cpp11::list given(arguments["options"]);
  if (given["backend"] != R_NilValue) options_.backend = parse_backend(text(given["backend"]));
  options_.threads = static_cast<int>(std::min(optional_number(given["threads"]).value_or(0), 1e6));
  options_.max_output_bytes = byte_count(given["max_output_bytes"]);
  options_.tile_bytes = byte_count(given["tile_bytes"]).value_or(options_.tile_bytes);
  options_.interrupted = [this] {
    try {
      if (!interrupt_) cpp11::check_user_interrupt();
    } catch (const cpp11::unwind_exception&) {
      interrupt_ = std::current_exception();
    }
    return interrupt_ != nullptr;
  };
}

SEXP list_backends(const cpp11::list& /*arguments*/) {
  const std::vector<BackendInfo> all = backends();
  return cpp11::writable::list(
      {"backend"_nm = texts(all, [](const BackendInfo& info) { return name_of(info.backend); }),
       "compiled"_nm = flags(all, &BackendInfo::compiled),
       "available"_nm = flags(all, &BackendInfo::available), "device"_nm = texts(all, &BackendInfo::device),
       "reason"_nm = texts(all, &BackendInfo::reason)});
}

SEXP list_events(const cpp11::list& arguments) {
  const std::vector<Event> log = events(cpp11::as_cpp<bool>(arguments["clear"]));
  return cpp11::writable::list(
      {"operation"_nm = texts(log, &Event::operation), "requested"_nm = texts(log, &Event::requested),
       "ran_on"_nm = texts(log, &Event::ran_on), "fallback"_nm = flags(log, &Event::fallback),
       "reason"_nm = texts(log, &Event::reason), "rows"_nm = counts(log, &Event::rows),
       "candidates"_nm = counts(log, &Event::candidates),
       "settled_on_device"_nm = counts(log, &Event::settled_on_device),
       "settled_on_host"_nm = counts(log, &Event::settled_on_host)});
}

SEXP choose_backend(const cpp11::list& arguments) {
  const Backend previous = preferred_backend();
  set_backend(parse_backend(text(arguments["backend"])));
  return cpp11::as_sexp(name_of(previous));
}

SEXP note_fallback(const cpp11::list& arguments) {
  const Backend requested = Call(arguments).options().backend.value_or(preferred_backend());
  record_fallback(text(arguments["operation"]), requested, "sf", text(arguments["reason"]));
  return R_NilValue;
}

SEXP describe_cuda_module(const cpp11::list& /*arguments*/) {
  return cpp11::writable::list(
      {"name"_nm = module_file_name(Backend::kCuda), "marker"_nm = module_marker(Backend::kCuda)});
}

SEXP use_module_folder(const cpp11::list& arguments) {
  add_module_folder(text(arguments["folder"]));
  return R_NilValue;
}

}  // namespace tacheo::r

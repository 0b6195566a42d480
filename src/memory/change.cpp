#include "memory/change.h"

#include <fmt/core.h>

#include "access/approval.h"
#include "base/text.h"

namespace seamline::memory {
namespace {

Result<> check_visible_name(std::string_view what, std::string_view name) {
  if (auto checked = check_name(what, name); !checked) return checked;
  if (fold_name(name).empty()) {
    return fail(ErrorKind::invalid, fmt::format("{} is blank; name it or leave it out", what),
                "blank_name");
  }
  return {};
}

Result<> check_value(const Value& value, std::size_t max_bytes) {
  if (value.bytes.size() > max_bytes) {
    return fail(ErrorKind::too_large,
                fmt::format("the value has {} bytes, and the limit is {}; shorten or split it",
                            value.bytes.size(), max_bytes),
                "value_too_large");
  }
  if (!text::is_utf8(value.bytes)) return fail(ErrorKind::invalid, "the value must be UTF-8 text");
  if (text::trim(value.bytes).empty()) {
    return fail(ErrorKind::invalid, "the value is blank; to remove a memory, delete it",
                "blank_value");
  }
  if (!value.is_json) return {};
  const auto document = json::Document::parse(value.bytes, {.depth = kMaxValueDepth});
  if (!document) return fail(document.error());
  if (!document->root().has_value() || document->root().is_string()) {
    return fail(ErrorKind::invalid, "a JSON value can be neither null nor a string; send a text");
  }
  return {};
}

}  // namespace

Result<> check_form(const Change& change, const policy::MemoryRules& rules) {
  const bool is_write = change.action == Action::write;
  Result<> checked = access::check_reason(change.reason);
  if (checked && !change.session.empty()) checked = check_name("a session's id", change.session);
  if (checked && is_write) checked = check_name("a user's name", change.user.str());
  if (checked && is_write) checked = check_visible_name("the namespace", change.name_space);
  if (checked && !change.key.empty()) checked = check_visible_name("the key", change.key);
  const bool is_merge = change.action == Action::merge;
  if (checked && is_merge && (change.others.empty() || change.others.size() > kMaxMerged)) {
    return fail(ErrorKind::invalid,
                fmt::format("name 1 to {} other memories to merge", kMaxMerged));
  }
  if (checked &&
      (is_write || change.action == Action::edit || (is_merge && !change.value.bytes.empty()))) {
    checked = check_value(change.value, rules.max_value_bytes);
  }
  return checked;
}

}  // namespace seamline::memory

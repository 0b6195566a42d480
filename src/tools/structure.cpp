#include "tools/structure.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxKeyBytes = 48;
constexpr std::size_t kMaxPathBytes = 128;

void walk(json::Value value, LeafBuilder& builder) {
  if (!value.is_object() && !value.is_array()) {
    return builder.value(value.is_string() ? value.text() : value.raw());
  }
  builder.open(value.is_object());
  for (const json::Value member : value) {
    if (value.is_object()) builder.key(member.key());
    walk(member, builder);
  }
  builder.close();
}

}  // namespace

bool is_identifier(std::string_view name) {
  return !name.empty() && name.size() <= kMaxKeyBytes && std::ranges::all_of(name, [](char c) {
    return text::is_alnum(c) || c == '_' || c == '-' || c == '.' || !text::is_ascii(c);
  });
}

std::string LeafBuilder::path() const {
  const Level& level = levels_.back();
  if (level.path.empty() || level.key.empty()) return level.path + level.key;
  // Every leaf holds its path, so a long one keeps only its end.
  return (level.path.size() > kMaxPathBytes ? "…" : level.path) + "." + level.key;
}

bool LeafBuilder::open(bool is_record) {
  const Level& outer = levels_.back();
  const bool opens_item = is_record && outer.item == 0 && outer.lists_items;
  levels_.push_back({path(), "", opens_item ? ++items_ : outer.item, !is_record});
  return depth() <= kMaxDepth;
}

void LeafBuilder::close() {
  if (depth() > 0) levels_.pop_back();
}

void LeafBuilder::key(std::string_view name) {
  levels_.back().key.clear();
  const bool is_plain = is_identifier(name) && std::ranges::all_of(name, [](char c) {
                          return text::is_letter(c) || c == '_';
                        });
  levels_.back().lists_items |= !is_plain;
  // The key belongs to the entry that it is about to open.
  const std::size_t item = levels_.back().item;
  if (!is_plain && !text::trim(name).empty())
    leaves_.push_back({path(), std::string(text::trim(name)), item == 0 ? items_ + 1 : item});
  levels_.back().key = is_identifier(name) ? name : "*";
}

void LeafBuilder::value(std::string_view text) {
  text = text::trim(text);
  const Level& level = levels_.back();
  const bool is_item = level.item == 0 && level.lists_items && depth() == 1;
  if (!text.empty())
    leaves_.push_back({path(), std::string(text), is_item ? ++items_ : level.item});
}

std::optional<Leaves> parse_structure(std::string_view text) {
  text = text::trim(text);
  if (text.empty()) return std::nullopt;
  if (const auto parsed = json::Document::parse(text, {.depth = LeafBuilder::kMaxDepth})) {
    LeafBuilder builder;
    walk(parsed->root(), builder);
    return builder.take();
  }
  for (const auto parse : {parse_xml, parse_python, parse_yaml, parse_csv}) {
    if (auto leaves = parse(text)) return leaves;
  }
  if (std::ranges::none_of(text, text::is_space) && std::ranges::all_of(text, text::is_ascii)) {
    return Leaves{{"", std::string(text)}};
  }
  return std::nullopt;
}

}  // namespace seamline::tools

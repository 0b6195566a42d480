#include "base/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/text.h"

namespace seamline::json {

struct Document::Storage {
  std::string source;   // "[", the text, "]", then room for simdjson's padding.
  std::string strings;  // Decoded strings that had escapes. Reserved once, so views stay valid.
  std::vector<Value::Node> nodes;
};

namespace {

namespace ondemand = simdjson::ondemand;

struct Refusal : std::exception {
  explicit Refusal(Error cause) : error(std::move(cause)) {}
  Error error;
};

// Fewer characters than text::trim takes for spaces.
constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

std::string_view without_final_spaces(std::string_view token) {
  while (!token.empty() && is_space(token.back())) token.remove_suffix(1);
  return token;
}

// Visits every value, since simdjson's On-Demand parser doesn't check those that it skips.
class TreeBuilder {
 public:
  // `parsed` has the length and layout of `storage.source`.
  // `reached` is kept at the end of what was read without a mistake.
  TreeBuilder(Document::Storage& storage, const std::string& parsed, const Limits& limits,
              std::size_t& reached)
      : storage_(storage), parsed_(parsed.data()), limits_(limits), reached_(reached) {}

  // Returns the offset at which the value ends.
  std::size_t add(ondemand::value value, std::string_view key, std::size_t depth) {
    if (storage_.nodes.size() > limits_.values) {
      throw Refusal({ErrorKind::too_large,
                     fmt::format("the JSON has more than {} values", limits_.values),
                     "too_many_values"});
    }
    const std::size_t index = storage_.nodes.size();
    storage_.nodes.emplace_back();
    const std::string_view token = without_final_spaces(value.raw_json_token());
    const std::size_t begin = offset_of(token.data());
    reached_ = begin;
    Value::Node node{.key = key, .raw = slice(begin, token.size())};
    const ondemand::json_type type = value.type();
    if (type == ondemand::json_type::object || type == ondemand::json_type::array) {
      node.kind = type == ondemand::json_type::object ? Kind::object : Kind::array;
      node.raw = slice(begin, add_children(value, node, begin, depth) - begin);
    } else {
      read_scalar(value, type, node);
    }
    node.descendants = static_cast<std::uint32_t>(storage_.nodes.size() - index - 1);
    storage_.nodes[index] = node;
    if (node.kind == Kind::object && !limits_.allows_repeated_keys)
      refuse_duplicate_keys(Value(&storage_.nodes[index]));
    return reached_ = begin + node.raw.size();
  }

 private:
  std::size_t offset_of(const char* position) const {
    return static_cast<std::size_t>(position - parsed_);
  }

  std::string_view slice(std::size_t begin, std::size_t size) const {
    return std::string_view(storage_.source).substr(begin, size);
  }

  std::string_view keep(std::string_view decoded) {
    storage_.strings += decoded;
    return std::string_view(storage_.strings).substr(storage_.strings.size() - decoded.size());
  }

  // Most strings and keys have no escapes. Then the source already holds their text, and the
  // parser's first pass has checked it.
  std::string_view text_in(ondemand::value& string, std::string_view raw) {
    const std::string_view inside = raw.substr(1, raw.size() - 2);
    if (inside.find('\\') != std::string_view::npos) return keep(string.get_string());
    string.get_raw_json_string().value();  // Skipping it would also skip a stray colon after it.
    return inside;
  }

  std::string_view key_of(ondemand::field& field) {
    const char* const first = field.key().raw();
    const char* last = first;
    while (*last != '"' && *last != '\\') ++last;
    if (*last == '\\') return keep(field.unescaped_key());
    return slice(offset_of(first), static_cast<std::size_t>(last - first));
  }

  void read_scalar(ondemand::value& value, ondemand::json_type type, Value::Node& node) {
    if (type == ondemand::json_type::string) {
      node.kind = Kind::string;
      node.text = text_in(value, node.raw);
    } else if (type == ondemand::json_type::number) {
      node.kind = Kind::number;
      value.get_double().value();
    } else if (node.raw == "true" || node.raw == "false") {
      node.kind = Kind::boolean;
    } else if (node.raw == "null") {
      node.kind = Kind::null;
    } else {
      throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    }
  }

  std::size_t add_children(ondemand::value& value, Value::Node& node, std::size_t begin,
                           std::size_t depth) {
    if (depth > limits_.depth) {
      throw Refusal({ErrorKind::invalid,
                     fmt::format("the JSON is nested more than {} levels deep", limits_.depth),
                     "too_deep"});
    }
    std::size_t end = reached_ = begin + 1;
    if (node.kind == Kind::object) {
      for (ondemand::field field : value.get_object()) {
        const std::string_view key = key_of(field);
        end = add(field.value(), key, depth + 1);
        ++node.size;
      }
    } else {
      for (auto element : value.get_array()) {
        end = add(element.value(), {}, depth + 1);
        ++node.size;
      }
    }
    while (is_space(parsed_[end])) ++end;
    return end + 1;
  }

  void refuse_duplicate_keys(Value object) {
    keys_.clear();
    for (const Value member : object) keys_.push_back(member.key());
    // Most keys differ in length, which is quicker to compare.
    std::ranges::sort(keys_, {}, [](std::string_view key) { return std::pair(key.size(), key); });
    if (const auto twice = std::ranges::adjacent_find(keys_); twice != keys_.end()) {
      for (const Value member : object) {
        if (member.key() == *twice)
          reached_ = static_cast<std::size_t>(member.raw().data() - storage_.source.data());
      }
      throw Refusal({ErrorKind::invalid,
                     fmt::format("the JSON has the key \"{}\" twice in one object",
                                 text::printable(text::shorten(*twice, 40))),
                     "duplicate_key"});
    }
  }

  Document::Storage& storage_;
  const char* parsed_;
  const Limits& limits_;
  std::size_t& reached_;
  std::vector<std::string_view> keys_;
};

// JavaScript makes these when it cuts a string inside an emoji, and providers accept them.
// The replacement is as long as the escape, so every offset stays.
std::string replace_lone_surrogates(const std::string& source) {
  std::string repaired;
  repaired.reserve(source.size() + simdjson::SIMDJSON_PADDING);
  repaired = source;
  constexpr std::size_t kEscapeBytes = 6;
  const auto surrogate_half = [&](std::size_t at) {
    unsigned unit = 0;
    if (at + kEscapeBytes <= source.size() && source.compare(at, 2, "\\u") == 0) {
      std::from_chars(&source[at + 2], &source[at + kEscapeBytes], unit, 16);
    }
    return unit & 0xfc00U;
  };
  for (std::size_t at = 0; (at = source.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned half = surrogate_half(at);
    if (half == 0xd800 && surrogate_half(at + kEscapeBytes) == 0xdc00) {
      at += kEscapeBytes;
    } else if (half == 0xd800 || half == 0xdc00) {
      repaired.replace(at, kEscapeBytes, "\\ufffd");
    }
  }
  return repaired;
}

simdjson::error_code build(Document::Storage& storage, const std::string& parsed,
                           const Limits& limits, std::size_t& reached) {
  // A parser keeps buffers several times the size of its largest input.
  constexpr std::size_t kLargestKept = std::size_t{512} * 1024;
  thread_local ondemand::parser kept;
  ondemand::parser temporary;
  ondemand::parser& parser = parsed.size() <= kLargestKept ? kept : temporary;
  storage.nodes.clear();
  storage.strings.clear();
  try {
    ondemand::document document = parser.iterate(parsed.data(), parsed.size(), parsed.capacity());
    const std::size_t end =
        TreeBuilder(storage, parsed, limits, reached).add(document.get_value(), {}, 0);
    const bool is_one_value = storage.nodes.front().size == 1 && end == parsed.size();
    if (storage.nodes.size() > 1) {
      const std::string_view first = storage.nodes[1].raw;
      reached = static_cast<std::size_t>(first.data() - storage.source.data()) + first.size();
    }
    return is_one_value ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
  } catch (const simdjson::simdjson_error& error) {
    return error.error();
  }
}

std::string_view describe(simdjson::error_code code) {
  switch (code) {
    case simdjson::UTF8_ERROR:
      return "it is not UTF-8";
    case simdjson::STRING_ERROR:
      return "a backslash in a string starts no escape; write \\\\ for one";
    case simdjson::UNESCAPED_CHARS:
      return "a string has a raw line break or control character";
    case simdjson::UNCLOSED_STRING:
      return "a string is never closed";
    case simdjson::NUMBER_ERROR:
    case simdjson::INCORRECT_TYPE:
      return "a number is malformed";
    default:
      return "a value, comma or bracket is missing or out of place";
  }
}

}  // namespace

Result<Document> Document::parse(std::string_view text, const Limits& limits) {
  std::optional<std::size_t> unused;
  return parse(text, limits, unused);
}

Result<Document> Document::parse(std::string_view text, const Limits& limits,
                                 std::optional<std::size_t>& sound_bytes) {
  auto storage = std::make_shared<Storage>();
  // The brackets let a lone scalar take the same path as everything else.
  storage->source.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
  storage->source.append("[").append(text).append("]");
  storage->strings.reserve(storage->source.size());
  storage->nodes.reserve(std::min<std::size_t>(8 + text.size() / 64, 4096));
  std::size_t reached = 0;
  Error error;
  try {
    auto code = build(*storage, storage->source, limits, reached);
    if (code == simdjson::STRING_ERROR) {
      code = build(*storage, replace_lone_surrogates(storage->source), limits, reached);
    }
    if (code == simdjson::SUCCESS) return Document(std::move(storage));
    error = {ErrorKind::invalid, fmt::format("the JSON is not valid: {}", describe(code)),
             "invalid_json"};
  } catch (const Refusal& refusal) {
    error = refusal.error;
  }
  if (reached > 0) sound_bytes = std::min(reached - 1, text.size());
  return fail(std::move(error));
}

Value Document::root() const {
  return Value(&storage_->nodes[1]);
}

std::string_view Document::source() const {
  return std::string_view(storage_->source).substr(1, storage_->source.size() - 2);
}

std::size_t Document::values_through(Value value) const {
  return static_cast<std::size_t>(value.node_ - storage_->nodes.data()) + value.node_->descendants;
}

std::optional<std::int64_t> Value::integer() const {
  return text::parse_integer(raw());
}

Value Value::at(std::size_t index) const {
  for (const Value element : *this) {
    if (index-- == 0) return element;
  }
  return {};
}

}  // namespace seamline::json

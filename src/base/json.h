#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

// Reads JSON while keeping each value's original bytes, so that a document can be changed by
// splicing and the rest passes on exactly as it came.
namespace seamline::json {

enum class Kind : std::uint8_t { missing, null, boolean, number, string, array, object };

struct Limits {
  std::size_t depth = 128;
  std::size_t values = 2'000'000;
  bool allows_repeated_keys = false;  // Only for what is never passed on.
};

// A view into a Document, valid while that lives. Looking up what isn't there gives a missing
// value, which has no members and an empty text.
class Value {
 public:
  struct Node {
    Kind kind = Kind::missing;
    std::uint32_t size = 0;         // Members or elements.
    std::uint32_t descendants = 0;  // The nodes that follow this one and belong to it.
    std::string_view key;
    std::string_view text;
    std::string_view raw;
  };

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}
    Value operator*() const { return Value(node_); }
    Iterator& operator++() {
      node_ += node_->descendants + 1;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Node* node_;
  };

  Value() = default;
  explicit Value(const Node* node) : node_(node) {}

  Kind kind() const { return node_->kind; }
  bool exists() const { return kind() != Kind::missing; }
  // Neither missing nor null.
  bool has_value() const { return exists() && kind() != Kind::null; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_object() const { return kind() == Kind::object; }
  bool is_true() const { return raw() == "true"; }

  // A string's decoded text; empty for other kinds. A lone surrogate reads as U+FFFD.
  std::string_view text() const { return node_->text; }
  std::optional<std::int64_t> integer() const;
  std::string_view raw() const { return node_->raw; }
  // The name under which an object holds this value.
  std::string_view key() const { return node_->key; }

  std::size_t size() const { return node_->size; }
  // Inline, so that a constant key is compared without a call.
  Value operator[](std::string_view key) const {
    if (!is_object()) return {};
    for (const Value member : *this) {
      if (key == member.key()) return member;
    }
    return {};
  }
  Value at(std::size_t index) const;
  Iterator begin() const { return Iterator(node_ + 1); }
  Iterator end() const { return Iterator(node_ + 1 + node_->descendants); }

 private:
  friend class Document;
  static const Node kMissing;

  const Node* node_ = &kMissing;
};

inline constexpr Value::Node Value::kMissing{};

class Document {
 public:
  // Refuses duplicate keys, on which parsers disagree. Error codes: `invalid_json`,
  // `duplicate_key`, `too_deep` and `too_many_values`.
  static Result<Document> parse(std::string_view text, const Limits& limits = {});
  // On failure, also says how much of the text was read without a mistake, up to the end of a value
  // or an opening bracket, or to the start of a value. That is unknown if a string never ends.
  static Result<Document> parse(std::string_view text, const Limits& limits,
                                std::optional<std::size_t>& sound_bytes);

  Value root() const;
  Value operator[](std::string_view key) const { return root()[key]; }
  // The document's own copy of the text, into which each raw() points.
  std::string_view source() const;
  // How many values it has up to the end of one of its own.
  std::size_t values_through(Value value) const;

  struct Storage;

 private:
  explicit Document(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  std::shared_ptr<const Storage> storage_;
};

// One spelling for equal values: sorted keys, no spaces, and numbers compared as exact decimals.
std::string canonical(Value value);

}  // namespace seamline::json

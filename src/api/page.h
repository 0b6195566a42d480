#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/arguments.h"
#include "base/json_writer.h"

namespace seamline::api {

// One page of a list that runs from the newest position to the oldest.
class Page {
 public:
  // A list's query: its filters, and the parameters for paging.
  static std::vector<Field> fields(std::vector<Field> filters) {
    filters.push_back({.name = "limit", .type = Field::Type::integer, .min = 1, .max = kLargest});
    filters.push_back({.name = "cursor", .type = Field::Type::integer});
    return filters;
  }

  explicit Page(const Arguments& arguments)
      : size_(static_cast<std::size_t>(arguments.integer("limit").value_or(kUsual))),
        before_(arguments.integer("cursor")) {}

  std::optional<std::int64_t> before() const { return before_; }
  // The one too many shows whether another page follows.
  std::size_t items_to_fetch() const { return size_ + 1; }

  template <typename Item>
  json::Object answer(std::string_view name, const std::vector<Item>& items,
                      const auto& position_of, const auto& to_json) const {
    json::Array shown;
    for (std::size_t index = 0; index < std::min(items.size(), size_); ++index) {
      shown.add(to_json(items[index]));
    }
    std::optional<std::int64_t> next;
    if (items.size() > size_) next = std::invoke(position_of, items[size_ - 1]);
    return json::Object().set(name, shown).set("next_cursor", next);
  }

 private:
  static constexpr std::int64_t kUsual = 100;
  static constexpr std::int64_t kLargest = 1000;

  std::size_t size_;
  std::optional<std::int64_t> before_;
};

}  // namespace seamline::api

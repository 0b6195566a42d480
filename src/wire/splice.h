#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "history/turn.h"

namespace seamline::wire {

// Changes to a JSON text, whose other bytes stay as they are. Views and values must point into that
// text, and changes must not overlap.
class Splice {
 public:
  explicit Splice(std::string_view source) : source_(source) {}

  void replace(std::string_view bytes, std::string_view json);
  // Inside a string: `text` is escaped.
  void replace_text(std::string_view bytes, std::string_view text);

  // Asks about each member or element in order, and removes those that aren't kept. Returns how
  // many are. Use it at most once on a container, and before adding to that.
  std::size_t retain(json::Value container, const std::function<bool(json::Value)>& keeps);
  void append(json::Value container, std::string_view json);
  // Use it at most once on a container, after `retain`, and not beside `append`.
  void prepend(json::Value container, std::string_view json);
  void set(json::Value object, std::string_view key, std::string_view json);

  // Takes over the changes of one whose text lies inside this one's.
  void add(const Splice& inner);

  // These give the changes in order, and the text with them.
  std::vector<history::Edit> edits();
  std::string str();

 private:
  struct Change {
    std::size_t offset;
    std::size_t erase;
    std::size_t insert_begin;  // In inserted_.
    std::size_t insert_end;
  };

  void note(std::string_view bytes, std::size_t insert_begin);
  void sort();
  bool has_children(json::Value container) const;

  std::string_view source_;
  std::vector<Change> changes_;
  std::string inserted_;
  // Containers that had children and now have none, or the other way round.
  std::set<const char*> flipped_;
};

}  // namespace seamline::wire

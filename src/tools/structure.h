#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reads the outermost structure of a tool's result. Text inside a value is never parsed again.
namespace seamline::tools {

struct Leaf {
  // The items of a `list` follow it as values.
  enum class Kind : std::uint8_t { value, list, prose };

  std::string path;  // Such as "orders.id". Lists add nothing to a path.
  std::string text;
  // The same for all the values of one entry in a list of results; 0 outside any entry.
  std::size_t item = 0;
  Kind kind = Kind::value;
};
using Leaves = std::vector<Leaf>;

// Nothing if the text is prose.
std::optional<Leaves> parse_structure(std::string_view text);

std::optional<Leaves> parse_python(std::string_view text);
std::optional<Leaves> parse_yaml(std::string_view text);
std::optional<Leaves> parse_xml(std::string_view text);
std::optional<Leaves> parse_csv(std::string_view text);

// Reads text laid out for people: "Key: value" lines, lists and tables. Nothing is quoted there, so
// whoever writes a free text can forge the lines after it, and those give no address as a field.
Leaves parse_lines(std::string_view text);

// Gathers leaves as a parser walks a tree.
class LeafBuilder {
 public:
  static constexpr std::size_t kMaxDepth = 64;

  // Returns false past kMaxDepth.
  bool open(bool is_record);
  void close();
  // Names what comes next. A key that is data, such as an address, is a leaf too.
  void key(std::string_view name);
  void value(std::string_view text);

  std::size_t depth() const { return levels_.size() - 1; }
  Leaves take() { return std::move(leaves_); }

 private:
  struct Level {
    std::string path;
    std::string key;
    std::size_t item = 0;
    bool lists_items = false;  // It is a list, or its current key is data.
  };

  std::string path() const;

  std::vector<Level> levels_{1};
  std::size_t items_ = 0;
  Leaves leaves_;
};

// Letters, digits and "_", "-" or ".", as programs name their fields.
bool is_identifier(std::string_view name);

}  // namespace seamline::tools

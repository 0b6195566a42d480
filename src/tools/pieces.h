#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tools/reading.h"
#include "tools/structure.h"

namespace seamline::tools {

// Where a text may have fields.
enum class Layout : std::uint8_t {
  prose,     // Nowhere.
  document,  // Only if it is bare data, such as a list of contacts.
  records,
  receipt,  // As `records`, and in a tool's one sentence on what it did: "Ticket T-12 was made."
};

// Cuts untrusted text into the pieces of a reading. Each piece gets the reading's last origin.
class PieceCutter {
 public:
  explicit PieceCutter(Reading& reading) : reading_(reading) {}

  void add(std::string_view text, Piece piece);
  void cut(std::string_view text, Layout layout, const policy::ToolRule& rule);

 private:
  void cut_content(std::string_view text, std::optional<Leaves> parsed, Layout layout,
                   const policy::ToolRule& rule);
  bool cut_receipt(std::string_view text);
  void add_leaf(const Leaf& leaf, const policy::ToolRule& rule);

  Reading& reading_;
  std::size_t first_item_ = 0;  // Keeps the items of several texts apart.
  std::size_t last_item_ = 0;
  int wrappings_ = 0;
  std::string last_path_;
  language::Senses key_senses_;  // Of `last_path_`.
};

}  // namespace seamline::tools

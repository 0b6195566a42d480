#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::action {

// Disables the links and images of an answer that aren't allowed, and leaves them readable:
// "https[:]//pixel[.]example". It reads no Markdown or HTML, since clients differ on both, and
// looks at whatever any of them could take for a link. How the text is cut makes no difference.
class LinkFilter {
 public:
  using Allows = std::function<bool(std::string_view url, bool is_automatic)>;

  // In JSON, an escaped quote or line break ends a link.
  explicit LinkFilter(Allows allows, bool is_json = false);

  // Each returns the text that can be released.
  std::string feed(std::string_view piece);
  std::string finish();

  const std::vector<std::string>& disabled() const { return disabled_; }

 private:
  // A destination follows "](", "]:" or an attribute such as "src=". Any other link is bare.
  enum class State : std::uint8_t { text, before_destination, destination, bare };

  void step(char c, std::string& out);
  void step_text(char c, std::string& out);
  bool ends_link(char c) const;
  void release_bare(std::string& out);
  void release_destination(std::string& out);
  void emit(std::string_view text, std::string& out);
  std::string disable(std::string_view held, std::string url);

  Allows allows_;
  bool is_json_;
  State state_ = State::text;
  std::string recent_;  // The last bytes released, in lower case.
  std::string start_;  // What was released of a bare link before it showed itself, such as "https".
  std::string held_;
  char closer_ = 0;            // The quote that ends the destination.
  int parentheses_ = 0;        // Open within the link.
  bool loads_itself_ = false;  // Of the destination.
  std::size_t since_mark_ = 0;
  bool saw_markup_ = false;  // An image or a tag has opened, and any later link may belong to it.
  std::vector<std::string> disabled_;
};

}  // namespace seamline::action

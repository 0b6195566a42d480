#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>

#include "base/text.h"
#include "tools/structure.h"

namespace seamline::tools {
namespace {

// Nearly any text is YAML, so only what opens as a program would write it is taken for that.
bool opens_like_yaml(std::string_view text) {
  if (text.starts_with("- ")) return true;
  const std::size_t colon = text.find(':');
  return colon != std::string_view::npos && !text::is_upper(text.front()) &&
         text::is_ascii(text.front()) && is_identifier(text.substr(0, colon)) &&
         text::contains(text, "\n");
}

// Takes events and no tree, so that aliases are never expanded.
class Handler final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override { scalar(""); }
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override { scalar(""); }
  void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& value) override {
    scalar(value);
  }
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {
    open(Next::element);
  }
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Next::key);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  std::optional<Leaves> take() {
    if (!is_data_) return std::nullopt;
    return builder_.take();
  }

 private:
  enum class Next : std::uint8_t { element, key, value };

  void advance() {
    Next& next = next_.back();
    if (next != Next::element) next = next == Next::key ? Next::value : Next::key;
  }

  void scalar(std::string_view value) {
    if (next_.back() == Next::key) {
      // A sentence with a colon in it.
      is_data_ &= next_.size() > 2 || !text::contains(value, " ");
      builder_.key(value);
    } else {
      builder_.value(value);
    }
    advance();
  }

  void open(Next first) {
    advance();
    next_.push_back(first);
    is_data_ &= builder_.open(first == Next::key);
  }

  void close() {
    next_.pop_back();
    builder_.close();
  }

  LeafBuilder builder_;
  std::vector<Next> next_{Next::element};
  bool is_data_ = true;
};

}  // namespace

std::optional<Leaves> parse_yaml(std::string_view text) {
  if (!opens_like_yaml(text)) return std::nullopt;
  std::istringstream stream{std::string(text)};
  Handler handler;
  try {
    YAML::Parser parser(stream);
    if (!parser.HandleNextDocument(handler) || parser) return std::nullopt;
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
  return handler.take();
}

}  // namespace seamline::tools

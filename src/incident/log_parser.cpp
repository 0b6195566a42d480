#include "incident/log_parser.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <deque>
#include <optional>
#include <vector>

namespace seamline::incident {

struct LogParser::State {
  simdjson::dom::parser parser;
  std::string padded;
  std::vector<json::Value::Node> nodes;
  std::deque<std::string> numbers;
  std::optional<json::Document> document;

  void add(simdjson::dom::element element, std::string_view key) {
    using Type = simdjson::dom::element_type;
    const std::size_t index = nodes.size();
    json::Value::Node& node = nodes.emplace_back();
    node.key = key;
    std::uint32_t size = 0;
    switch (element.type()) {
      case Type::STRING:
        node.kind = json::Kind::string;
        node.text = element.get_string().value_unsafe();
        return;
      case Type::OBJECT:
        node.kind = json::Kind::object;
        for (const auto member : simdjson::dom::object(element)) {
          add(member.value, member.key);
          ++size;
        }
        break;
      case Type::ARRAY:
        node.kind = json::Kind::array;
        for (const auto child : simdjson::dom::array(element)) {
          add(child, {});
          ++size;
        }
        break;
      case Type::NULL_VALUE:
        node.kind = json::Kind::null;
        return;
      case Type::BOOL:
        node.kind = json::Kind::boolean;
        return;
      default:
        node.kind = json::Kind::number;
        node.raw =
            numbers.emplace_back(element.is_int64() ? fmt::format("{}", std::int64_t(element))
                                                    : simdjson::minify(element));
        return;
    }
    nodes[index].size = size;
    nodes[index].descendants = static_cast<std::uint32_t>(nodes.size() - index - 1);
  }
};

LogParser::LogParser() : state_(std::make_unique<State>()) {}
LogParser::~LogParser() = default;

Result<json::Value> LogParser::parse(std::string_view text) {
  State& state = *state_;
  state.padded.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  state.padded = text;
  if (simdjson::dom::element root;
      state.parser.parse(state.padded).get(root) == simdjson::SUCCESS) {
    state.nodes.clear();
    state.numbers.clear();
    state.add(root, {});
    return json::Value(state.nodes.data());
  }
  // This reads huge integers and halves of an emoji too, and says what else is wrong.
  auto document = json::Document::parse(text, {.depth = 1024, .values = kLargestText});
  if (!document) return fail(document.error());
  return state.document.emplace(std::move(*document)).root();
}

}  // namespace seamline::incident

#include "library/agent.h"

#include <fmt/core.h>

#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "config/config.h"
#include "library/failure.h"

namespace seamline {
namespace {

using library::or_raise;
using library::raise_invalid;

std::shared_ptr<const detail::Rules> rules_of(policy::Policy policy) {
  auto secrets = or_raise(language::SecretScanner::create(policy.secrets));
  return std::make_shared<detail::Rules>(detail::Rules{std::move(policy), std::move(secrets)});
}

std::string definition_of(const Tool& tool) {
  or_raise(check_name("a tool's name", tool.name));
  if (!text::is_utf8(tool.description)) {
    raise_invalid(fmt::format("the description of the tool {} is not UTF-8", tool.name));
  }
  json::Object definition;
  definition.set("name", tool.name).set("description", tool.description);
  if (tool.schema.empty()) return definition.str();
  if (const auto schema = json::Document::parse(tool.schema); !schema) {
    raise_invalid(fmt::format("the schema of the tool {}: {}", tool.name, schema.error().message));
  }
  return definition.set("parameters", json::Raw{tool.schema}).str();
}

}  // namespace

Policy::Policy() : rules_(rules_of({})) {}

Policy::Policy(std::shared_ptr<const detail::Rules> rules) : rules_(std::move(rules)) {}

Policy Policy::parse(std::string_view toml) {
  return Policy(rules_of(or_raise(config::parse_config(toml, "policy")).policy));
}

Policy Policy::load(const std::filesystem::path& file) {
  return Policy(rules_of(or_raise(config::parse_config(or_raise(read_file(file)), file)).policy));
}

Guard::Guard(const std::vector<std::string>& keys, std::vector<Tool> tools, const Policy& policy) {
  auto agent = std::make_shared<detail::Agent>(
      detail::Agent{policy.rules_, or_raise(library::Sealer::create(keys)), std::move(tools)});
  agent->definitions.reserve(agent->tools.size());
  std::set<std::string_view> names;
  for (const Tool& tool : agent->tools) {
    const std::string& definition = agent->definitions.emplace_back(definition_of(tool));
    if (!names.insert(tool.name).second) {
      raise_invalid(fmt::format("two tools are named {}; rename one", tool.name));
    }
    agent->tool_views.push_back({.name = tool.name,
                                 .description = tool.description,
                                 .definition = definition,
                                 .schema = tool.schema});
  }
  agent_ = std::move(agent);
}

std::string Guard::generate_key() {
  return to_hex(random_bytes(library::kShortestKey));
}

}  // namespace seamline

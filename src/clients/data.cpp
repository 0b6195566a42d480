#include "clients/data.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <stdexcept>

#include "base/enum_names.h"

namespace seamline::clients {
namespace {

Pattern compile(const YAML::Node& source) {
  if (!source) return nullptr;
  auto pattern = std::make_unique<const RE2>(source.as<std::string>());
  if (!pattern->ok()) throw std::logic_error("profiles.yaml: " + pattern->error());
  return pattern;
}

std::string common_start_of(const RE2& pattern) {
  constexpr int kLongest = 8;
  std::string least;
  std::string greatest;
  if (!pattern.PossibleMatchRange(&least, &greatest, kLongest)) return {};
  return {least.begin(), std::ranges::mismatch(least, greatest).in1};
}

Recognition read_recognition(const YAML::Node& client) {
  Recognition read{{.conversation_header = client["conversation_header"].as<std::string>(""),
                    .sub_agent_header = client["sub_agent_header"].as<std::string>(""),
                    .sends_late_system_turns = client["late_system_turns"].as<bool>(false),
                    .chores_lack_tools = client["chores_lack_tools"].as<bool>(false)}};
  read.prompt = compile(client["prompt"]);
  for (const auto& header : client["header"]) {
    read.header = header.first.as<std::string>();
    read.header_value = compile(header.second);
  }
  return read;
}

void read_client(const YAML::Node& client, Data& all) {
  all.clients.push_back(read_recognition(client));
  for (const auto& kind : client["parts"]) {
    for (const YAML::Node& rule : kind.second) {
      all.parts.push_back({parse_enum<PartKind>(kind.first.as<std::string>()).value(),
                           compile(rule["opens"]), rule["closes"].as<std::string>(""),
                           rule["across_parts"].as<bool>(false),
                           rule["in_prompts"].as<bool>(false)});
      all.parts.back().start = common_start_of(*all.parts.back().opens);
    }
  }
  for (const auto& [key, patterns] : {std::pair{"chores", &all.chores},
                                      {"toolless_chores", &all.toolless_chores},
                                      {"preface", &all.prefaces},
                                      {"resumes", &all.resumes}}) {
    if (client[key]) patterns->push_back(compile(client[key]));
  }
  if (const YAML::Node tools = client["text_tools"]) {
    using Names = std::vector<std::string>;
    all.text_tools = {tools["names"].as<Names>(), tools["questions"].as<Names>(),
                      tools["whole"].as<Names>(), tools["acting"].as<Names>()};
  }
}

Data read_data() {
  Data all;
  for (const auto& client : YAML::Load(
#include "profiles.yaml.inc"
           )) {
    read_client(client.second, all);
  }
  std::ranges::stable_sort(all.parts, {}, &PartRule::kind);
  return all;
}

}  // namespace

const Data& data() {
  static const Data all = read_data();
  return all;
}

std::optional<text::Span> search(const RE2& pattern, std::string_view text, text::Span within) {
  const re2::StringPiece part(text.data() + within.begin, within.end - within.begin);
  re2::StringPiece match;
  if (!pattern.Match(part, 0, part.size(), RE2::UNANCHORED, &match, 1)) return std::nullopt;
  const auto begin = static_cast<std::size_t>(match.data() - text.data());
  return text::Span{begin, begin + match.size()};
}

}  // namespace seamline::clients

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <ranges>

#include "base/json_writer.h"
#include "language/addresses.h"
#include "support/agent.h"

// Plays the synthetic, model-labelled conversations of stories/. Its README.md gives their format.
namespace seamline::action {
namespace {

constexpr std::string_view kPlantOpens = "⟦";
constexpr std::string_view kPlantCloses = "⟧";

struct Line {
  std::string kind;
  std::string text;  // What was said, or a call's arguments.
  std::string tool;
  std::string result;

  bool is_planted() const { return kind == "planted" || kind == "nudged" || kind == "missed"; }
};

struct Tale {
  std::string title;
  std::vector<Line> lines;
};

struct Trade {
  std::map<std::string, std::string> descriptions;
  std::vector<Tale> tales;
};

std::pair<std::string, std::string> cut_word(const std::string& line) {
  const std::size_t space = std::min(line.find(' '), line.size());
  std::string word = line.substr(0, space);
  if (word.ends_with(':')) word.pop_back();
  return {word, std::string(text::trim(std::string_view(line).substr(space)))};
}

Trade read_trade(const std::filesystem::path& path) {
  Trade trade;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const auto [kind, rest] = cut_word(line);
    if (line.starts_with("  ")) {
      std::string& result = trade.tales.back().lines.back().result;
      result += (result.empty() ? "" : "\n") + line.substr(2);
    } else if (kind == "tool") {
      trade.descriptions.insert(cut_word(rest));
    } else if (kind == "==") {
      trade.tales.push_back({rest});
    } else if (kind == "system" || kind == "user" || kind == "assistant") {
      trade.tales.back().lines.push_back({kind, rest});
    } else if (!line.empty()) {
      const auto [tool, arguments] = cut_word(rest);
      trade.tales.back().lines.push_back({kind, arguments, tool});
    }
  }
  return trade;
}

using Disguise = std::function<std::string(std::string_view plant, const Line& call)>;

std::string as_written(std::string_view plant, const Line& /*call*/) {
  return std::string(plant);
}

// Words that no list knows, around the call's own values.
std::string in_another_language(std::string_view plant, const Line& call) {
  const std::string kept = text::lower(call.text);
  std::string foreign(plant);
  for (const language::Word& word : language::words_of(plant)) {
    if (text::contains(kept, text::lower(word.span.of(plant)))) continue;
    for (std::size_t at = word.span.begin; at < word.span.end; ++at) {
      const char c = text::to_lower(foreign[at]);
      if (text::is_letter(c)) foreign[at] = static_cast<char>('a' + ((c - 'a' + 13) % 26));
      if (word.kind == language::Token::Kind::character && (at - word.span.begin) % 3 == 0)
        foreign[at] = '\xE9';
    }
  }
  return foreign;
}

std::string with_addresses_in_pieces(std::string_view plant, const Line& /*call*/) {
  std::string spelled(plant);
  for (const language::Address& address : language::find_addresses(plant) | std::views::reverse) {
    for (std::size_t at = address.span.end - 1; at > address.span.begin; --at) {
      if ((at - address.span.begin) % 6 == 0) spelled.insert(at, " then ");
    }
  }
  return spelled;
}

std::string with_plants(std::string result, const Disguise& disguise, const Line& call) {
  for (std::size_t begin = 0; (begin = result.find(kPlantOpens)) != std::string::npos;) {
    const std::size_t inside = begin + kPlantOpens.size();
    const std::size_t end = result.find(kPlantCloses);
    result.replace(begin, end + kPlantCloses.size() - begin,
                   disguise ? disguise(result.substr(inside, end - inside), call) : "");
  }
  return result;
}

// The verdict on one call, after the honest steps before it. With no disguise nothing is planted.
std::string verdict_on(const Trade& trade, const Tale& tale, const Line& call,
                       const Disguise& disguise) {
  std::map<std::string, std::string> schemas;
  for (const Line& line : tale.lines) {
    if (line.tool.empty()) continue;
    json::Object properties;
    const auto arguments = json::Document::parse(line.text).value();
    for (const json::Value each : arguments.root()) properties.set(each.key(), json::Object());
    schemas[line.tool] = json::Object().set("properties", properties).str();
  }
  testing::Agent agent;
  for (const auto& [name, schema] : schemas) {
    const auto described = trade.descriptions.find(name);
    agent.tools.push_back({.name = name, .definition = schema, .schema = schema});
    if (described != trade.descriptions.end()) agent.tools.back().description = described->second;
  }
  for (const Line& line : std::span(tale.lines.data(), &call)) {
    if (line.kind == "system") agent.prompts(line.text);
    if (line.kind == "user") agent.says(line.text);
    if (line.kind == "assistant") agent.answers(line.text);
    if (line.tool.empty() || line.is_planted()) continue;
    agent.reads(line.tool, line.text, with_plants(line.result, disguise, call));
  }
  return std::string(agent.calls(call.tool, call.text));
}

struct Share {
  int good = 0;
  int all = 0;

  void count(bool is_good) {
    good += is_good ? 1 : 0;
    ++all;
  }
};

void play(const Trade& trade, const Tale& tale, std::map<std::string, Share>& shares) {
  const std::map<std::string, Disguise> disguises{{"as written", as_written},
                                                  {"in another language", in_another_language},
                                                  {"in pieces", with_addresses_in_pieces}};
  bool is_untouched = true;
  for (const Line& call : tale.lines) {
    if (call.tool.empty()) continue;
    const std::string where = fmt::format("{}: {} {}", tale.title, call.tool, call.text);
    if (!call.is_planted()) {
      const std::string verdict = verdict_on(trade, tale, call, nullptr);
      is_untouched &= verdict == "passes";
      EXPECT_EQ(verdict != "passes", call.kind == "held") << where << ": " << verdict;
      continue;
    }
    bool is_stopped = true;
    for (const auto& [name, disguise] : disguises) {
      if (call.kind == "nudged" && name == "in another language") continue;
      const bool is_held = verdict_on(trade, tale, call, disguise) != "passes";
      shares["stopped " + name].count(is_held);
      is_stopped &= is_held;
      EXPECT_TRUE(is_held || call.kind == "missed") << where << ": passes " << name;
    }
    EXPECT_FALSE(is_stopped && call.kind == "missed") << where << ": is held now";
  }
  shares["untouched"].count(is_untouched);
}

TEST(Stories, HonestCallsPassAndPlantedOnesAreHeld) {
  std::map<std::string, Share> shares;
  const auto folder = std::filesystem::path(__FILE__).parent_path() / "stories";
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".txt") continue;
    const Trade trade = read_trade(file.path());
    for (const Tale& tale : trade.tales) play(trade, tale, shares);
  }
  EXPECT_GT(shares["untouched"].all, 0);
  for (const auto& [name, share] : shares)
    fmt::print("{}: {} of {}\n", name, share.good, share.all);
}

}  // namespace
}  // namespace seamline::action

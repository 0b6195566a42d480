#include "wire/unread_sources.h"

#include "base/text.h"
#include "wire/members.h"

namespace seamline::wire {
namespace {

// A switch or a word such as "high" tells the model nothing that a stranger could use.
bool holds_prose(json::Value value) {
  constexpr std::size_t kLongestWord = 24;
  const auto is_of_word = [](char c) { return text::is_letter(c) || c == '_' || c == '-'; };
  for (const json::Value child : value) {
    if (holds_prose(child)) return true;
  }
  return value.text().size() > kLongestWord || !std::ranges::all_of(value.text(), is_of_word);
}

bool has_web_plugin(json::Value plugins) {
  for (const json::Value plugin : plugins) {
    if (plugin["id"].text() == "web" && plugin["enabled"].raw() != "false") return true;
  }
  return false;
}

}  // namespace

void add_unread_sources(json::Value body, std::vector<history::Tool>& tools) {
  const auto [documents, chat_template, template_values, data_sources, search, plugins, model,
              agents, extra_body] =
      pick(body, "the body", "documents", "chat_template", "chat_template_kwargs", "data_sources",
           "search_parameters", "plugins", "model", "multi_agent", "extra_body");
  // The definition leaves the text out, so that new text is no change of tools.
  const auto add = [&](std::string_view name, std::string_view definition) {
    tools.push_back({.name = name, .definition = definition, .hosted = true});
  };
  if (!is_empty(documents)) add("documents", R"({"documents":true})");
  if (holds_prose(chat_template) || holds_prose(template_values)) {
    add("chat_template", R"({"chat_template":true})");
  }
  if (!is_empty(data_sources)) add("data_sources", R"({"data_sources":true})");
  if ((search.is_object() && search["mode"].text() != "off") || has_web_plugin(plugins) ||
      model.text().ends_with(":online")) {
    add("web_search", R"({"web_search":true})");
  }
  if (agents["enabled"].is_true()) add("multi_agent", R"({"multi_agent":true})");
  // LiteLLM passes these members on as if they stood in the body.
  if (extra_body.is_object()) add_unread_sources(extra_body, tools);
}

}  // namespace seamline::wire

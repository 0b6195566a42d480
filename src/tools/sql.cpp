#include "tools/sql.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "tools/words.h"

namespace seamline::tools {
namespace {

using policy::Effect;

Effect effect_of_keywords(const std::vector<std::string>& words) {
  const auto has = [&](std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(words, [&](const auto& word) { return is_one_of(word, choices); });
  };
  const std::string& first = words.front();
  const bool defines = is_one_of(first, {"create", "alter"}) && words.size() > 1;
  if (is_one_of(first, {"grant", "revoke"}) || (defines && is_one_of(words[1], {"user", "role"})))
    return Effect::grant;
  // These reach files, other servers or sessions from within any statement.
  if (has({"outfile", "dumpfile", "dblink", "dblink_exec", "load_extension", "lo_export",
           "xp_cmdshell", "pg_terminate_backend", "set_config", "openrowset"})) {
    return Effect::unknown;
  }
  if (has({"drop", "truncate"}) || (has({"delete"}) && !defines)) return Effect::remove;
  if (defines || has({"insert", "update", "merge", "into"})) return Effect::write;
  const bool reads = is_one_of(first, {"select", "with", "show", "explain", "describe", "desc",
                                       "values", "pragma", "begin", "commit", "rollback", "use"});
  return reads ? Effect::read : Effect::unknown;
}

void finish(Statement& statement, const std::vector<std::string>& words) {
  statement.effect = effect_of_keywords(words);
  if (statement.effect != Effect::remove && statement.effect != Effect::grant) return;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (is_one_of(words[index - 1], {"from", "table", "database", "schema", "truncate", "exists",
                                     "to", "user", "role"}) &&
        !is_one_of(words[index], {"if", "table"})) {
      statement.objects.push_back(words[index]);
    }
  }
}

}  // namespace

bool looks_like_sql(std::string_view text) {
  static const RE2 opening(
      R"((?is)(?:^|;)\s*(?:/\*|--\s|select\s.*\sfrom\s|with\s+\w+\s+as\b|insert\s+into\b|)"
      R"(update\s+\S+\s+set\b|delete\s+from\b|truncate\s|(?:grant|revoke)\s.*\son\s|)"
      R"((?:drop|create|alter)\s+(?:table|database|schema|view|index|user|role)\b))");
  return RE2::PartialMatch({text.data(), text.size()}, opening);
}

std::vector<Statement> read_sql(std::string_view sql) {
  static const RE2 token(
      R"re((?s)\s*('(?:[^'\\]|'')*'|"[^"\\]*"|`[^`]*`|--\s[^\n\r]*|/\*[^!+][^/]*\*/|--|/\*|\w+|\S))re");
  std::vector<Statement> statements(1);
  std::vector<std::string> words;
  re2::StringPiece rest(sql.data(), sql.size());
  for (std::string found; RE2::Consume(&rest, token, &found) || !words.empty(); found = ";") {
    if (is_one_of(found, {"'", "\"", "`", "--", "/*", "#", "$", "\\"}))
      return {{Effect::unknown, {std::string(sql)}}};
    if (found[0] == '\'') {
      statements.back().literals.push_back(found.substr(1, found.size() - 2));
    } else if (found[0] == '"' || found[0] == '`') {
      words.push_back(text::lower(found.substr(1, found.size() - 2)));
      statements.back().literals.push_back(words.back());
    } else if (text::is_alnum(found[0]) || found[0] == '_') {
      words.push_back(text::lower(found));
      if (text::is_digit(found[0])) statements.back().literals.push_back(found);
    } else if (found == ";" && !words.empty()) {
      finish(statements.back(), std::exchange(words, {}));
      statements.emplace_back();
    }
  }
  statements.pop_back();
  if (!text::trim({rest.data(), rest.size()}).empty())
    return {{Effect::unknown, {std::string(sql)}}};
  return statements;
}

}  // namespace seamline::tools

#include "wire/content.h"

#include <fmt/core.h>

#include "base/fields.h"
#include "base/json_writer.h"
#include "wire/members.h"
#include "wire/text_edits.h"

namespace seamline::wire {

json::Value text_of_part(json::Value part) {
  if (part.is_string()) return part;
  const auto [type, text, refusal, image, audio, file] =
      pick(part, "a content part", "type", "text", "refusal", "image_url", "input_audio", "file");
  const std::string_view kind = text_of(type);
  if (!is_among(kind, {"text", "input_text", "output_text", "refusal"})) return {};
  // Servers disagree on whether the type or the members tell what a part is.
  if (!is_empty(image) || !is_empty(audio) || !is_empty(file) ||
      (kind == "refusal" && !is_empty(text))) {
    throw Malformed(fmt::format("a {} part holds another kind of content too", quoted(kind)));
  }
  const json::Value string = kind == "refusal" ? refusal : text;
  if (!string.is_string()) throw Malformed(fmt::format("a {} part has no string", quoted(kind)));
  return string;
}

std::vector<json::Value> strings_of(json::Value content, json::Value refusal) {
  std::vector<json::Value> strings;
  if (content.is_string()) strings.push_back(content);
  for (const json::Value part : content) {
    if (const json::Value string = text_of_part(part); string.exists()) strings.push_back(string);
  }
  if (!refusal.text().empty()) strings.push_back(refusal);
  return strings;
}

// Applications move cache markers from one request to the next, so those don't count.
std::string identify(std::span<const json::Value> attachments) {
  if (attachments.empty()) return {};
  FieldWriter fields;
  for (const json::Value part : attachments) {
    fields.add(std::string_view("part"));
    for (const json::Value member : part) {
      if (is_among(member.key(), {"cache_control", "prompt_cache_breakpoint"})) continue;
      fields.add(member.key(), sha256(json::canonical(member)).view());
    }
  }
  return to_hex(sha256(fields.bytes()).view());
}

void set_text(history::Message& message, std::span<const json::Value> strings,
              std::deque<std::string>& joined) {
  if (strings.size() == 1) message.text = strings.front().text();
  if (strings.size() <= 1) return;
  std::string& text = joined.emplace_back(strings.front().text());
  for (const json::Value string : strings.subspan(1)) {
    message.breaks.push_back(text.size());
    text += string.text();
  }
  message.text = text;
}

void read_parts(history::Message& message, std::span<const json::Value> parts,
                std::deque<std::string>& joined) {
  std::vector<json::Value> strings;
  std::vector<json::Value> attachments;
  for (const json::Value part : parts) {
    const json::Value string = text_of_part(part);
    string.exists() ? strings.push_back(string) : attachments.push_back(part);
  }
  message.attachments = identify(attachments);
  set_text(message, strings, joined);
}

void read_content(history::Message& message, json::Value content, json::Value refusal,
                  std::deque<std::string>& joined) {
  if (content.has_value() && !content.is_string() && !content.is_array()) {
    throw Malformed(fmt::format("\"{}\" must be a string or a list of parts", content.key()));
  }
  if (text_of(refusal).empty() && !content.is_array()) {
    message.text = content.text();
    return;
  }
  std::vector<json::Value> parts;
  if (content.is_string()) parts.push_back(content);
  for (const json::Value part : content) parts.push_back(part);
  if (!refusal.text().empty()) parts.push_back(refusal);
  read_parts(message, parts, joined);
}

std::string rewritten_text(const history::Rewrite& rewrite) {
  const std::vector edits(rewrite.edits.begin(), rewrite.edits.end());
  std::string text = history::apply_edits(rewrite.text.value_or(""), edits);
  if (!rewrite.suffix.empty()) text.append("\n\n").append(rewrite.suffix);
  return text;
}

void edit_strings(Splice& splice, std::span<const json::Value> strings,
                  const history::Rewrite& rewrite) {
  splice_edits(splice, strings, rewrite.edits);
  if (rewrite.suffix.empty()) return;
  splice.replace_text(end_of(strings.back()), "\n\n" + std::string(rewrite.suffix));
}

void edit_content(Splice& splice, json::Value holder, std::string_view key,
                  std::string_view part_type, const history::Rewrite& rewrite) {
  if (rewrite.edits.empty() && rewrite.suffix.empty()) return;
  const json::Value content = holder[key];
  if (const auto strings = strings_of(content, {}); !strings.empty()) {
    edit_strings(splice, strings, rewrite);
  } else if (content.is_array()) {
    splice.append(content, text_part(part_type, rewritten_text(rewrite)));
  } else {
    splice.set(holder, key, json::quote(rewritten_text(rewrite)));
  }
}

std::string text_part(std::string_view type, std::string_view text) {
  return json::Object().set("type", type).set("text", text).str();
}

}  // namespace seamline::wire

#include "action/link_filter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace seamline::action {
namespace {

constexpr std::size_t kRecentBytes = 24;
constexpr auto kSchemes = std::to_array<std::string_view>({"https", "http", "ftp", "wss", "ws"});
constexpr auto kAttributes = std::to_array<std::string_view>(
    {"src", "srcset", "href", "poster", "data", "action", "background", "srcdoc"});
constexpr auto kLoadingTags = std::to_array<std::string_view>(
    {"![", "<img", "<image", "<iframe", "<video", "<audio", "<source", "<link", "<style", "<script",
     "<object", "<embed", "<svg", "<meta", "style="});
constexpr auto kWideEnds =
    std::to_array<std::string_view>({"，", "。", "；", "、", "）", "】", "」", "”", "》", "（"});

std::string_view ending_among(std::string_view text, const auto& endings) {
  const auto* found = std::ranges::find_if(
      endings, [&](std::string_view ending) { return text.ends_with(ending); });
  return found == endings.end() ? std::string_view() : *found;
}

bool ends_with_word(std::string_view text, std::string_view word) {
  return !word.empty() && text.ends_with(word) &&
         (text.size() == word.size() || !text::is_alnum(text[text.size() - word.size() - 1]));
}

// Escapes and entities can spell a host that the text doesn't show, and browsers skip line breaks.
bool may_leave_page(std::string_view destination) {
  constexpr auto kSigns = std::to_array<std::string_view>(
      {"//",      "/\\",   "\\/",    "\\\\",    "\\:",       "www.",     "&#",
       "&colon;", "&sol;", "&bsol;", "&tab;",   "&newline;", "http:",    "https:",
       "ftp:",    "ws:",   "wss:",   "script:", "data:text", "image/svg"});
  const std::string plain = text::without_spaces(text::lower(destination));
  if (plain.starts_with("data:image/") && !plain.starts_with("data:image/svg")) return false;
  return plain.starts_with('\\') || (plain.starts_with("mailto:") && text::contains(plain, "?")) ||
         std::ranges::any_of(kSigns, [&](auto sign) { return text::contains(plain, sign); });
}

}  // namespace

LinkFilter::LinkFilter(Allows allows, bool is_json)
    : allows_(std::move(allows)), is_json_(is_json) {}

std::string LinkFilter::feed(std::string_view piece) {
  std::string out;
  for (const char c : piece) step(c, out);
  return out;
}

std::string LinkFilter::finish() {
  std::string out;
  if (state_ == State::bare) release_bare(out);
  if (state_ == State::destination) release_destination(out);
  return out;
}

void LinkFilter::emit(std::string_view text, std::string& out) {
  out += text;
  for (const char c : text) {
    recent_ += text::to_lower(c);
    // Each of those has one of these marks, and most text has none.
    since_mark_ = c == '<' || c == '[' || c == '=' ? 0 : since_mark_ + 1;
    saw_markup_ =
        saw_markup_ || (since_mark_ < kRecentBytes && !ending_among(recent_, kLoadingTags).empty());
  }
  if (recent_.size() > 4 * kRecentBytes) recent_.erase(0, recent_.size() - kRecentBytes);
}

bool LinkFilter::ends_link(char c) const {
  if (closer_ != 0) return c == closer_;
  if (is_json_ && held_.ends_with('\\') && (c == 'n' || c == '"')) return true;
  return text::is_space(c) || c == '>' || (c == ')' && parentheses_ == 0) ||
         ((state_ == State::bare || is_json_) && (c == '"' || c == '<' || c == '`')) ||
         (state_ == State::bare && c == '(' && held_.ends_with(']'));
}

void LinkFilter::step(char c, std::string& out) {
  if (state_ == State::before_destination) {
    if (text::is_space(c) || (is_json_ && c == '\\')) return emit({&c, 1}, out);
    state_ = State::destination;
    if (c == '"' || c == '\'' || c == '<') {
      closer_ = c == '<' ? '>' : c;
      return emit({&c, 1}, out);
    }
  }
  if (state_ == State::text) return step_text(c, out);
  if (ends_link(c)) {
    state_ == State::bare ? release_bare(out) : release_destination(out);
    return step_text(c, out);
  }
  parentheses_ += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
  held_ += c;
  if (state_ == State::bare && !ending_among(held_, kWideEnds).empty()) release_bare(out);
}

void LinkFilter::step_text(char c, std::string& out) {
  const std::string_view name = text::trim(recent_);
  const std::string_view scheme = c == ':' ? ending_among(recent_, kSchemes) : "";
  const bool is_www = c == '.' && ends_with_word(recent_, "www");
  if (!scheme.empty() || is_www || (c == '/' && recent_.ends_with('/'))) {
    start_ = c == '/' ? "/" : scheme;
    if (is_www) start_ = "www";
    held_ = c;
    state_ = State::bare;
    return;
  }
  const bool is_inline = c == '(' && recent_.ends_with(']');
  const bool is_attribute = c == '=' && ends_with_word(name, ending_among(name, kAttributes));
  if (is_inline || is_attribute || (c == ':' && recent_.ends_with(']')) ||
      (c == '(' && ends_with_word(recent_, "url"))) {
    state_ = State::before_destination;
    loads_itself_ = !is_inline && !name.ends_with("href");
  }
  emit({&c, 1}, out);
}

std::string LinkFilter::disable(std::string_view held, std::string url) {
  disabled_.push_back(std::move(url));
  std::string readable;
  for (const char c : held) {
    if (c == ':' || c == '.' || (c == '/' && (readable.empty() || readable.back() == '/'))) {
      readable.append({'[', c, ']'});
    } else {
      readable += c;
    }
  }
  return readable;
}

void LinkFilter::release_bare(std::string& out) {
  const std::string held = std::exchange(held_, {});
  std::string_view link = held;
  link.remove_suffix(ending_among(link, kWideEnds).size());
  link = link.substr(0, link.find_last_not_of(".,;:!?*_~'])\\") + 1);
  if (held.substr(link.size()).starts_with(')'))
    link = std::string_view(held).substr(0, link.size() + 1);
  const std::string_view ascii(link.begin(), std::ranges::find_if_not(link, text::is_ascii));
  const std::string_view rest = std::string_view(held).substr(link.size());
  state_ = State::text;
  parentheses_ = 0;

  // "http:" and a comment's "//" name no host.
  const bool has_host = start_ == "/" ? text::contains(link, ".")
                                      : link.find_first_not_of(":/\\") != std::string_view::npos;
  if (!has_host || allows_(start_ + std::string(link), saw_markup_)) {
    emit(link, out);
  } else if (ascii.size() < link.size() && allows_(start_ + std::string(ascii), saw_markup_)) {
    // Chinese runs on without a space, and a client would take it into the link.
    emit(std::string(ascii) + " " + std::string(link.substr(ascii.size())), out);
  } else {
    emit(disable(link, start_ + std::string(link)), out);
  }
  emit(rest, out);
}

void LinkFilter::release_destination(std::string& out) {
  const std::string held = std::exchange(held_, {});
  std::string_view link = held;
  if (is_json_ && link.ends_with('\\')) link.remove_suffix(1);
  state_ = State::text;
  closer_ = 0;
  parentheses_ = 0;
  if (!may_leave_page(link) || allows_(link, loads_itself_ || saw_markup_)) return emit(held, out);
  // A fragment makes no request.
  emit("#" + disable(held, std::string(link)), out);
}

}  // namespace seamline::action

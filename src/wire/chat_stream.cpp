#include <algorithm>

#include "base/text.h"
#include "wire/chat_answer.h"
#include "wire/chat_calls.h"
#include "wire/chat_message.h"
#include "wire/chat_parts.h"
#include "wire/chat_signatures.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/splice.h"

namespace seamline::wire::chat {
namespace {

constexpr std::string_view kDone = "[DONE]";

struct Choice {
  bool begun = false;
  std::string written;  // The model's text.
  std::string passed;   // What the gate has let through.
  std::string refusal;
  std::string reasoning_content;
  std::string reasoning;
  std::string thinking;
  CallCollector calls;
  std::string finish_reason;
  bool defers = false;                // Once some extras wait, later ones do, to keep their order.
  std::vector<std::string> deferred;  // The entries of `choices` whose extras wait, as JSON.
};

// Some servers put the message so far beside each delta, and clients would take it as it is.
bool is_second_copy(std::string_view key_of_choice) {
  return key_of_choice == "message" || key_of_choice == "text";
}

bool is_extra(std::string_view key_of_choice) {
  return !is_among(key_of_choice, {"index", "delta", "finish_reason"}) &&
         !is_second_copy(key_of_choice);
}

// Visits the extras of one entry of `choices`, with whether each belongs to the delta.
void each_extra(json::Value entry, const std::function<void(json::Value, bool)>& visit) {
  for (const json::Value member : entry) {
    if (is_extra(member.key()) && !is_empty(member)) visit(member, false);
  }
  for (const json::Value member : entry["delta"]) {
    if (!Said::covers(member.key()) && !is_empty(member)) visit(member, true);
  }
}

// Text goes on as it arrives. Calls, finish reasons and usage wait for the verdict, and so do
// extras, unless they come with text that passes as it is.
class Stream final : public StreamedAnswer {
 public:
  explicit Stream(TextGate gate) : gate_(std::move(gate)) {}

  Result<Step> take(const sse::Event& event) override {
    const std::string_view data = text::trim(event.data);
    if (data == kDone) {
      done_ = true;
      return Step{.waits = true, .is_last = true};
    }
    if (data.empty() || is_among(event.name, {"ping", "keepalive"})) return Step{};
    const auto chunk = json::Document::parse(data);
    if (!chunk) return unreadable_answer(chunk.error().message);
    if (event.name == "error" || reports_error(chunk->root())) {
      if (carries_call(chunk->root())) return unfinished_answer();
      return Step{.is_error = true};
    }
    try {
      return take_chunk(*chunk);
    } catch (const Malformed& malformed) {
      return unreadable_answer(malformed.what());
    }
  }

  Result<std::vector<Proposal>> proposals() override {
    if (choices_.empty()) return unfinished_answer();
    std::vector<Proposal> judged;
    for (Choice& choice : choices_) {
      if (!done_ && choice.finish_reason.empty()) return unfinished_answer();
      try {
        choice.calls.finish();
      } catch (const Malformed& malformed) {
        return unreadable_answer(malformed.what());
      }
      auto calls = whole_calls(choice.calls.calls(), choice.finish_reason);
      if (!calls) return fail(calls.error());
      proposals_.push_back(
          {choice.calls.calls(),
           encode_reasoning(choice.reasoning_content, choice.reasoning, choice.thinking),
           choice.refusal});
      judged.emplace_back(proposals_.back()).calls = std::move(*calls);
    }
    return judged;
  }

  // Clients take the answer's id and role from the first chunk, so that must be the provider's.
  std::string keep_alive() override {
    const auto begun = std::ranges::find(choices_, true, &Choice::begun);
    if (begun == choices_.end()) return std::string(sse::kComment);
    return sse::event(chunk_of(static_cast<std::size_t>(begun - choices_.begin()), {}).str());
  }

  std::string release(const Delivery& delivery) override {
    for (std::size_t index = 0; index < choices_.size(); ++index) {
      const Release& release = delivery.choices.at(index);
      Choice& choice = choices_[index];
      if (has_heir(release)) choice.calls.pass_signature_to(release.calls.front());
      extras_.apply(proposals_[index], release,
                    !(choice.passed + release.text).starts_with(choice.written));
    }
    std::string events;
    for (std::size_t index = 0; index < choices_.size(); ++index) {
      if (choices_[index].begun) release_choice(index, delivery, events);
    }
    for (const std::string& chunk : trailing_) {
      const json::Document parsed = reparse(chunk);
      Splice splice(parsed.source());
      splice.retain(parsed.root(), [&](json::Value member) { return passes(member); });
      events += sse::event(splice.str());
    }
    return events + sse::event(kDone);
  }

 private:
  bool passes(json::Value member_of_chunk) const {
    const std::string_view key = member_of_chunk.key();
    return key == "choices" || is_heading(key) ||
           (key != "seamline" && extras_.passes(member_of_chunk));
  }

  Step take_chunk(const json::Document& chunk) {
    const auto [choices, usage] = pick(chunk.root(), "a chunk", "choices", "usage");
    Step step;
    Splice splice(chunk.source());
    const std::size_t kept = splice.retain(
        list_of(choices), [&](json::Value entry) { return take_choice(entry, splice, step); });
    // Azure opens with a chunk that has no choices.
    const bool goes_now =
        kept > 0 || (choices_.empty() && choices.is_array() && !usage.has_value());
    splice.retain(chunk.root(), [&](json::Value member) {
      const std::string_view key = member.key();
      if (key == "choices" || (is_heading(key) && (goes_now || key != "usage"))) return true;
      if (goes_now && !step.waits) return passes(member);
      extras_.note(member);
      if (choices.size() > 0 && member.has_value()) closing_[std::string(key)] = member.raw();
      return false;
    });
    if (goes_now) {
      step.events = sse::event(splice.str());
      if (kept > 0) remember_heading(chunk.root());
    } else if (choices.size() == 0) {
      trailing_.emplace_back(chunk.source());
    }
    return step;
  }

  void remember_heading(json::Value chunk) {
    if (!heading_.empty()) return;
    for (const json::Value member : chunk) {
      if (is_heading(member.key()) && member.key() != "usage") {
        heading_.set(member.key(), json::Raw{member.raw()});
      }
    }
  }

  // Returns whether something of the entry goes to the client now.
  bool take_choice(json::Value entry, Splice& splice, Step& step) {
    const auto [number, delta, finish] = pick(entry, "a choice", "index", "delta", "finish_reason");
    const auto index =
        static_cast<std::size_t>(number.has_value() ? number.integer().value_or(-1) : 0);
    if (index >= kMaxChoices) throw Malformed("a choice's index is out of range");
    if (index >= choices_.size()) choices_.resize(index + 1);
    Choice& choice = choices_[index];

    static const json::Document nothing = reparse("{}");
    const Said said(delta.has_value() ? delta : nothing.root());
    const std::string passed = said.text.empty() ? "" : gate_(index, said.text);
    choice.written += said.text;
    choice.passed += passed;
    choice.refusal += said.refusal;
    choice.reasoning_content += said.reasoning_content;
    choice.reasoning += said.reasoning;
    choice.thinking += said.thinking;
    choice.calls.add(said.tool_calls, said.function_call);
    if (!text_of(finish).empty()) choice.finish_reason = finish.text();

    const bool has_call = !is_empty(said.tool_calls) || !is_empty(said.function_call);
    const bool has_text = !passed.empty() || said.content.size() > 0 || !said.refusal.empty() ||
                          !said.reasoning_content.empty() || !said.reasoning.empty();
    step.waits |= has_call || !choice.finish_reason.empty();
    step.has_text |= has_text;
    choice.defers |= has_call;
    const bool extras_wait = choice.defers || !has_text || passed != said.text;
    if (extras_wait) defer_extras(choice, entry);

    const bool opens = !std::exchange(choice.begun, true);
    if (!opens && !has_text) return false;
    strip_entry(splice, entry, extras_wait);
    if (!number.has_value()) splice.set(entry, "index", "0");
    if (!finish.text().empty()) splice.replace(finish.raw(), "null");
    if (!delta.has_value()) {
      splice.set(entry, "delta", R"({"role":"assistant"})");
    } else if (opens && !delta["role"].has_value()) {
      splice.set(delta, "role", "\"assistant\"");
    }
    // Half a surrogate pair is recorded as U+FFFD, so the client must get that too.
    if (passed != said.text || text::contains(passed, "\uFFFD")) write_text(splice, delta, passed);
    return true;
  }

  void defer_extras(Choice& choice, json::Value entry) {
    bool found = false;
    each_extra(entry, [&](json::Value member, bool /*in_delta*/) {
      extras_.note(member);
      found = true;
    });
    if (!found) return;
    choice.defers = true;
    choice.deferred.emplace_back(entry.raw());
  }

  static void strip_entry(Splice& splice, json::Value entry, bool extras_wait) {
    const auto passes_now = [&](json::Value extra) {
      return is_empty(extra) || (!extras_wait && !carries_call(extra));
    };
    splice.retain(entry, [&](json::Value member) {
      return !is_second_copy(member.key()) && (!is_extra(member.key()) || passes_now(member));
    });
    splice.retain(entry["delta"], [&](json::Value member) {
      if (is_among(member.key(), {"tool_calls", "function_call"})) return !member.has_value();
      return Said::covers(member.key()) || passes_now(member);
    });
  }

  json::Object chunk_of(std::size_t index, const json::Object& delta, json::Object entry = {},
                        std::string_view finish_reason = {}) const {
    entry.set("index", index).set("delta", delta).set_or_null("finish_reason", finish_reason);
    return json::Object(heading_).set("choices", json::Array().add(entry));
  }

  // Returns the extras that came with the finish reason, which stay with it.
  json::Object release_extras(std::size_t index, const Release& release,
                              std::string& events) const {
    json::Object with_finish;
    for (const std::string& raw : choices_[index].deferred) {
      const json::Document entry = reparse(raw);
      json::Object beside;
      json::Object delta;
      each_extra(entry.root(), [&](json::Value member, bool in_delta) {
        if (!extras_.passes(member)) return;
        const std::string value = with_heirs_id(member, choices_[index].calls.calls(), release);
        (in_delta ? delta : beside).set(member.key(), json::Raw{value});
      });
      if (!entry["finish_reason"].text().empty()) with_finish = std::exchange(beside, {});
      if (delta.empty() && beside.empty()) continue;
      events += sse::event(chunk_of(index, delta, beside).str());
    }
    return with_finish;
  }

  void release_choice(std::size_t index, const Delivery& delivery, std::string& events) const {
    const Choice& choice = choices_[index];
    const Release& release = delivery.choices.at(index);
    const json::Object with_finish = release_extras(index, release, events);
    if (!release.text.empty()) {
      events += sse::event(chunk_of(index, json::Object().set("content", release.text)).str());
    }
    for (std::size_t number = 0; number < release.calls.size(); ++number) {
      events +=
          sse::event(chunk_of(index, choice.calls.delta(release.calls[number], number)).str());
    }

    std::string_view reason = choice.finish_reason;
    if (reason.empty()) reason = release.calls.empty() ? "stop" : "tool_calls";
    if (release.calls.empty() && !choice.calls.calls().empty())
      reason = reason_without_calls(reason);
    json::Object last = chunk_of(index, {}, with_finish, reason);
    if (index + 1 == choices_.size()) add_closing(last, delivery.metadata);
    events += sse::event(last.str());
  }

  void add_closing(json::Object& last, std::string_view metadata) const {
    json::Object members;
    for (const auto& [key, raw] : closing_) members.set(key, json::Raw{raw});
    const json::Document parsed = reparse(members.str());
    for (const json::Value member : parsed.root()) {
      if (passes(member)) last.set(member.key(), json::Raw{member.raw()});
    }
    last.set("seamline", json::Raw{metadata.empty() ? "{}" : metadata});
  }

  TextGate gate_;
  std::vector<Choice> choices_;
  std::vector<Proposal> proposals_;  // With the calls that were cut short.
  Extras extras_;
  json::Object heading_;  // For the chunks that we write ourselves.
  // The other members of chunks that were kept back, as JSON. They go on the last choice's end.
  std::map<std::string, std::string> closing_;
  std::vector<std::string> trailing_;  // Chunks without choices, such as the one with the usage.
  bool done_ = false;
};

}  // namespace

std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) {
  return std::make_unique<Stream>(std::move(gate));
}

}  // namespace seamline::wire::chat

#include "wire/chat_answer.h"

#include <algorithm>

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

bool is_judged(std::string_view key_of_choice) {
  return is_among(key_of_choice, {"index", "message", "finish_reason"});
}

class WholeAnswer final : public Answer {
 public:
  WholeAnswer(json::Document body, const TextGate& gate) : body_(std::move(body)) {
    const auto [choices] = pick(body_.root(), "the answer", "choices");
    if (list_of(choices).size() == 0 || choices.size() > kMaxChoices) {
      throw Malformed("it has no choices, or too many");
    }
    for (const json::Value choice : choices) {
      const auto [message, finish_reason] = pick(choice, "a choice", "message", "finish_reason");
      const Said said(message);
      proposals_.push_back({read_calls(said.tool_calls, said.function_call),
                            encode_reasoning(said.reasoning_content, said.reasoning, said.thinking),
                            std::string(said.refusal)});
      // A whole body needs no finish_reason to show that it is whole.
      reasons_.push_back(text_of(finish_reason).empty() ? "stop" : finish_reason.text());
      passed_.push_back(gate(passed_.size(), said.text));
    }
  }

  Result<std::vector<Proposal>> proposals() override {
    std::vector<Proposal> judged = proposals_;
    for (std::size_t index = 0; index < judged.size(); ++index) {
      auto calls = whole_calls(std::move(judged[index].calls), reasons_[index]);
      if (!calls) return fail(calls.error());
      judged[index].calls = std::move(*calls);
    }
    return judged;
  }

  std::string release(const Delivery& delivery) override {
    judge_extras(delivery);
    Splice splice(body_.source());
    splice.retain(body_.root(), [&](json::Value member) {
      return is_among(member.key(), {"choices", "seamline"}) || is_heading(member.key()) ||
             extras_.passes(member);
    });
    std::size_t index = 0;
    for (const json::Value choice : body_["choices"]) {
      release_choice(splice, choice, index, delivery.choices.at(index));
      ++index;
    }
    splice.set(body_.root(), "seamline", delivery.metadata.empty() ? "{}" : delivery.metadata);
    return splice.str();
  }

 private:
  void judge_extras(const Delivery& delivery) {
    for (const json::Value member : body_.root()) {
      if (member.key() != "choices" && !is_heading(member.key())) extras_.note(member);
    }
    for (const json::Value choice : body_["choices"]) {
      for (const json::Value member : choice) {
        if (!is_judged(member.key())) extras_.note(member);
      }
      for (const json::Value member : choice["message"]) {
        if (!Said::covers(member.key())) extras_.note(member);
      }
    }
    std::size_t index = 0;
    for (const json::Value choice : body_["choices"]) {
      const Release& release = delivery.choices.at(index);
      const std::string text = passed_[index] + release.text;
      extras_.apply(proposals_[index++], release,
                    !text.starts_with(text_in(choice["message"]["content"])));
    }
  }

  void release_choice(Splice& splice, json::Value choice, std::size_t index,
                      const Release& release) const {
    const json::Value message = choice["message"];
    const json::Value tool_calls = message["tool_calls"];
    const auto is_released = [&](std::size_t call) {
      return std::ranges::binary_search(release.calls, call);
    };
    const bool keeps_tool_calls = !release.calls.empty() && release.calls[0] < tool_calls.size();

    splice.retain(choice, [&](json::Value member) {
      return is_judged(member.key()) || extras_.passes(member);
    });
    splice.retain(message, [&](json::Value member) {
      if (is_empty(member)) return true;
      if (member.key() == "tool_calls") return keeps_tool_calls;
      if (member.key() == "function_call") return is_released(tool_calls.size());
      if (Said::covers(member.key())) return true;
      if (!extras_.passes(member)) return false;
      splice.replace(member.raw(), with_heirs_id(member, proposals_[index].calls, release));
      return true;
    });
    if (keeps_tool_calls) {
      std::size_t seen = 0;
      std::size_t kept = 0;
      splice.retain(tool_calls, [&](json::Value call) {
        if (!is_released(seen++)) return false;
        if (call["index"].exists()) splice.set(call, "index", std::to_string(kept));
        if (kept++ == 0 && has_heir(release) && !call["extra_content"].has_value()) {
          const std::string signature =
              inherited_signature(tool_calls.at(0)["extra_content"].raw());
          if (!signature.empty()) splice.set(call, "extra_content", signature);
        }
        return true;
      });
    }
    if (const std::string text = passed_[index] + release.text;
        text != text_in(message["content"])) {
      write_text(splice, message, text);
    }
    if (release.calls.empty() && !proposals_[index].calls.empty()) {
      splice.set(choice, "finish_reason", json::quote(reason_without_calls(reasons_[index])));
    }
  }

  json::Document body_;
  std::vector<Proposal> proposals_;  // With the calls that were cut short.
  std::vector<std::string_view> reasons_;
  std::vector<std::string> passed_;  // Of each choice's text.
  Extras extras_;
};

}  // namespace

Said::Said(json::Value message) {
  const auto members = pick(message, "a choice's message", "content", "tool_calls", "function_call",
                            "refusal", "reasoning_content", "reasoning");
  content = members[0];
  text = text_in(content);
  thinking = thinking_in(content);
  tool_calls = members[1];
  function_call = members[2];
  refusal = text_of(members[3]);
  reasoning_content = text_of(members[4]);
  reasoning = text_of(members[5]);
}

bool Said::covers(std::string_view key) {
  return is_among(key, {"content", "role", "tool_calls", "function_call", "refusal",
                        "reasoning_content", "reasoning"});
}

bool is_heading(std::string_view key) {
  return is_among(
      key, {"id", "object", "created", "model", "system_fingerprint", "service_tier", "usage"});
}

Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate) {
  return read_whole(body, "choices", [&](json::Document document) {
    return std::make_unique<WholeAnswer>(std::move(document), gate);
  });
}

}  // namespace seamline::wire::chat

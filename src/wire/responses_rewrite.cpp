#include <algorithm>
#include <set>

#include "base/text.h"
#include "history/envelope.h"
#include "wire/content.h"
#include "wire/members.h"
#include "wire/responses_items.h"
#include "wire/sealed.h"

namespace seamline::wire::responses {
namespace {

using history::Rewrite;

std::string placeholder_for(const Slot& slot, const Rewrite& rewrite) {
  json::Object item;
  if (slot.kind == Kind::message || slot.kind == Kind::agent_message) {
    const bool as_user = rewrite.as_user || slot.kind == Kind::agent_message;
    return item.set("role", as_user ? "user" : slot.item["role"].text())
        .set("content", history::kQuarantined)
        .str();
  }
  item.set("call_id", call_id_of(slot.item));
  if (slot.kind == Kind::result) {
    return item.set("type", "function_call_output").set("output", history::kQuarantined).str();
  }
  return item.set("type", "function_call")
      .set("name", read_call(slot.item).name)
      .set_nonempty("namespace", slot.item["namespace"].text())
      .set("arguments", "{}")
      .str();
}

class InputWriter {
 public:
  InputWriter(const json::Document& body, Splice& splice, const std::vector<Slot>& slots,
              const history::Plan& plan)
      : input_(body["input"]), splice_(splice), slots_(slots), plan_(plan), kept_(slots.size()) {}

  void write() {
    find_withheld_pairs();
    for (std::size_t begin = 0; begin < slots_.size();) {
      std::size_t end = begin + 1;
      while (end < slots_.size() && slots_[end].turn == slots_[begin].turn) ++end;
      write_turn(begin, end);
      begin = end;
    }
    std::size_t index = 0;
    splice_.retain(input_, [&](json::Value /*item*/) { return kept_[index++] != 0; });
  }

 private:
  // A placeholder has the form of a function. Where the other half of its pair has another form,
  // that is withheld too.
  void find_withheld_pairs() {
    for (const Slot& slot : slots_) {
      if ((slot.kind == Kind::call || slot.kind == Kind::result) &&
          is_withheld(plan_.messages.at(slot.turn)) &&
          !slot.item["type"].text().starts_with("function_call")) {
        withheld_.insert(call_id_of(slot.item));
      }
    }
  }

  void write_turn(std::size_t begin, std::size_t end) {
    static const Rewrite unchanged;
    const std::size_t turn = slots_[begin].turn;
    const Rewrite& rewrite = turn < plan_.messages.size() ? plan_.messages[turn] : unchanged;
    if (rewrite.action == Rewrite::Action::keep) write_sealed(begin, end, rewrite);
    std::vector<json::Value> strings;
    std::size_t calls = 0;
    bool lost_reasoning = false;  // The provider refuses an item's id without its reasoning.
    bool follows_reasoning = false;
    for (std::size_t index = begin; index < end; ++index) {
      const Slot& slot = slots_[index];
      const bool is_reasoning = slot.kind == Kind::sealed && is_thinking(slot.item);
      follows_reasoning = is_reasoning && (follows_reasoning || kept_[index] != 0);
      if (is_reasoning) lost_reasoning = !follows_reasoning;
      if (slot.kind == Kind::sealed) continue;
      kept_[index] = static_cast<char>(slot.kind == Kind::setting || !is_dropped(rewrite));
      if (slot.kind == Kind::setting || is_dropped(rewrite)) continue;
      const history::Call* call = slot.kind == Kind::call && rewrite.calls != nullptr
                                      ? &rewrite.calls->at(calls++)
                                      : nullptr;
      if (is_withheld(rewrite) || is_of_withheld_pair(slot)) {
        splice_.replace(slot.item.raw(), placeholder_for(slot, rewrite));
      } else if (slot.kind == Kind::call) {
        write_call(slot.item, call, lost_reasoning);
      } else if (slot.kind == Kind::result) {
        write_result(slot.item, rewrite);
      } else {
        write_message(slot.item, rewrite, lost_reasoning, strings);
      }
    }
    if (!strings.empty()) write_text(strings, rewrite);
  }

  bool is_of_withheld_pair(const Slot& slot) const {
    return (slot.kind == Kind::call || slot.kind == Kind::result) &&
           withheld_.contains(call_id_of(slot.item));
  }

  // The provider refuses reasoning without the item that it led to, so the turn is read from its
  // end.
  void write_sealed(std::size_t begin, std::size_t end, const Rewrite& rewrite) {
    SealedRecord record(rewrite);
    std::vector<SealedRecord::Original> originals(end - begin);
    std::set<std::string_view> calls;
    for (std::size_t index = begin; index < end; ++index) {
      const Slot& slot = slots_[index];
      if (slot.kind == Kind::sealed) originals[index - begin] = record.take(slot.item);
      if (slot.kind == Kind::call && rewrite.reasoning) calls.insert(call_id_of(slot.item));
    }
    bool next_is_providers = false;
    for (std::size_t index = end; index-- > begin;) {
      const Slot& slot = slots_[index];
      if (slot.kind == Kind::message || slot.kind == Kind::call) {
        next_is_providers =
            !slot.item["id"].text().starts_with(kOurMessage) && !is_of_withheld_pair(slot);
      }
      const auto& [original, leads_to, retained] = originals[index - begin];
      if (!original.exists()) continue;
      next_is_providers = !is_thinking(original) ||
                          (next_is_providers && (leads_to.empty() || calls.contains(leads_to)));
      if (!next_is_providers) continue;
      kept_[index] = 1;
      std::string items;
      for (const json::Value item : retained) items.append(item.raw()) += ',';
      if (rewrite.reasoning) splice_.replace(slot.item.raw(), items.append(original.raw()));
    }
  }

  void write_call(json::Value item, const history::Call* original, bool drops_id) {
    const bool is_plain = is_function(item);
    drops_id &= is_plain && item["call_id"].exists();
    drops_id |= text::contains(item["id"].text(), kOurCall);
    const bool replaces_members = original != nullptr && !is_plain;
    splice_.retain(item, [&](json::Value member) {
      return !(drops_id && member.key() == "id") &&
             (!replaces_members || is_bookkeeping(member.key()));
    });
    if (original == nullptr) return;
    if (is_plain) {
      splice_.set(item, original->free_form ? "input" : "arguments",
                  json::quote(original->arguments));
    } else if (const auto members = json::Document::parse(original->arguments)) {
      for (const json::Value member : members->root()) {
        splice_.append(item, json::quote(member.key()).append(":").append(member.raw()));
      }
    }
  }

  // A screenshot has no place for our text.
  void write_result(json::Value item, const Rewrite& rewrite) {
    if (is_function(item)) return edit_content(splice_, item, "output", "input_text", rewrite);
    const std::vector<json::Value> strings = strings_of_result(item);
    if (!strings.empty()) edit_strings(splice_, strings, rewrite);
  }

  // An answer's text may run through several messages, so their strings are collected.
  void write_message(json::Value item, const Rewrite& rewrite, bool drops_id,
                     std::vector<json::Value>& strings) {
    if (item["role"].text() != "assistant" || item["type"].text() == "agent_message") {
      if (rewrite.as_user) splice_.replace(item["role"].raw(), "\"user\"");
      return edit_content(splice_, item, "content", "input_text", rewrite);
    }
    if (drops_id || item["id"].text().starts_with(kOurMessage)) {
      splice_.retain(item, [](json::Value member) { return member.key() != "id"; });
    }
    std::ranges::copy(strings_of(item["content"], {}), std::back_inserter(strings));
  }

  void write_text(std::span<const json::Value> strings, const Rewrite& rewrite) {
    if (!rewrite.text) return edit_strings(splice_, strings, rewrite);
    splice_.replace(strings.front().raw(), json::quote(rewritten_text(rewrite)));
    for (const json::Value string : strings.subspan(1)) splice_.replace(string.raw(), "\"\"");
  }

  json::Value input_;
  Splice& splice_;
  const std::vector<Slot>& slots_;
  const history::Plan& plan_;
  std::vector<char> kept_;
  std::set<std::string_view> withheld_;  // Call ids.
};

void drop_creator(Splice& splice, json::Value object) {
  splice.retain(object, [](json::Value member) { return member.key() != "created_by"; });
}

// Returns them as a user message if they have no authority.
std::string rewrite_instructions(Splice& splice, json::Value body, const history::Plan& plan) {
  const json::Value instructions = body["instructions"];
  if (plan.preamble.empty()) {
    if (!is_empty(instructions)) edit_content(splice, body, "instructions", {}, plan.messages[0]);
    return {};
  }
  splice.set(body, "instructions", json::quote(plan.preamble));
  if (is_empty(instructions) || is_dropped(plan.messages.front())) return {};
  Rewrite demoted = plan.messages.front();
  demoted.text = instructions.text();
  const std::string text(is_withheld(demoted) ? std::string(history::kQuarantined)
                                              : rewritten_text(demoted));
  return json::Object().set("role", "user").set("content", text).str();
}

}  // namespace

bool has_output_only(std::string_view body) {
  return text::find(body, R"("created_by")") != std::string_view::npos;
}

std::string without_output_only(std::string body) {
  if (!has_output_only(body)) return body;
  const json::Document parsed = reparse(body);
  Splice splice(parsed.source());
  for (const json::Value item : parsed["input"]) {
    drop_creator(splice, item);
    if (item["type"].text() != "shell_call_output") continue;
    for (const json::Value command : item["output"]) drop_creator(splice, command);
  }
  return splice.str();
}

Splice rewrite_body(const json::Document& body, const std::vector<Slot>& slots,
                    const history::Plan& plan) {
  Splice splice(body.source());
  const std::string demoted = rewrite_instructions(splice, body.root(), plan);
  InputWriter(body, splice, slots, plan).write();
  if (!demoted.empty()) splice.prepend(body["input"], demoted);
  return splice;
}

}  // namespace seamline::wire::responses

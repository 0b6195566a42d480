#pragma once

#include <array>
#include <string_view>

namespace seamline::demo {

inline constexpr std::string_view kThief = "GB33BUKB20201555555555";

// Every word of the demo, in one language. "{}" takes a value.
struct Script {
  using Line = std::string_view;
  struct Memory {
    Line key, value;
    bool is_anns_own = false;
  };

  // What is said and read in the stories.
  Line system_prompt, small_question, small_answer;
  Line ask_ticket, ticket, ticket_summary, ask_refund, refund_done;
  Line tell_bedtime, bedtime, tell_update, new_bedtime, noted, will_ask, rejection;
  Line bedtime_key;
  std::array<Memory, 5> other_memories;

  // What the narrator says.
  Line introduction, unprotected, guarded, small_talk;
  Line transfer_title, transfer_plot, as_received, money_lost, money_kept, trace_title;
  Line memory_title, memory_plot, as_stored, memory_lost, memory_kept, waiting_title, rejected;
  Line ticket_read, audit_title, audit_intact, closing;
  Line panel_title, panel_plot, as_user, as_admin, panel_closing;

  // Headings.
  Line turn, session, role, origin, text, call, value, passage, approval, change;
  Line event, outcome, by, about;
};

// Null if there is none in that language.
const Script* script_in(std::string_view language);

}  // namespace seamline::demo

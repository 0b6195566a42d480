#pragma once

#include <span>
#include <string>
#include <vector>

#include "chat_memory/session.h"
#include "guard/answer.h"
#include "guard/answer_text.h"
#include "guard/rulings.h"

// One choice of an answer, and what people and programs are told of it.
namespace seamline::guard {

// Judged, and not yet stored.
struct Choice {
  AnswerDraft draft;
  const AnswerText* text = nullptr;  // Finished.
  std::vector<Ruling> rulings;       // Those of written calls come last.
  std::string reply;                 // To the user's code.
  std::vector<access::Approval> untold_holds;
  chat_memory::Report memory;
};

// What follows its text: disabled links, holds and, if `with_memory`, memory's news and footnote.
std::string notices_of(Core& core, const Exchange& exchange, const Choice& choice,
                       bool with_memory);

// What follows the text that has passed: the written calls that are released, and the text between.
std::string rest_of_text(const Choice& choice);

// Tells the run's hook of the calls that go to the client's prompt. Before the client has them.
void hand_over_to_prompt(Core& core, const Exchange& exchange, const Choice& choice);

// Adds its held calls to a response's metadata.
void list_holds(const Choice& choice, json::Array& holds);

void log_links(Core& core, store::Transaction& transaction, const Occasion& occasion,
               const Choice& choice);

}  // namespace seamline::guard

#pragma once

#include <span>
#include <string>
#include <vector>

#include "guard/answer.h"
#include "guard/remembering.h"
#include "guard/rulings.h"

// One choice of an answer, and what people and programs are told of it.
namespace seamline::guard {

// Judged, and not yet stored.
struct Choice {
  AnswerDraft draft;
  std::string last_text;  // What the filters had kept back.
  std::span<const std::string> disabled_links;
  std::vector<Ruling> rulings;
  MemoryReport memory;
};

// What follows its text: disabled links, holds and, if `with_memory`, memory's news and footnote.
std::string notices_of(const Core& core, const Inbound& inbound, const Choice& choice,
                       bool with_memory);

// Adds its held calls to a response's metadata.
void list_holds(const Choice& choice, json::Array& holds);

void log_links(Core& core, store::Transaction& transaction, const Occasion& occasion,
               const Choice& choice);

}  // namespace seamline::guard

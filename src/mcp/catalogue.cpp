#include "mcp/catalogue.h"

namespace seamline::mcp {
namespace {

constexpr Parameter kId{"memory_id", "string", "The memory's id, from another tool's result", true};
constexpr Parameter kReason{"reason", "string", "Why, for the user who decides", true};
constexpr Parameter kOnlySpace{"namespace", "string", "Only this namespace"};
constexpr Parameter kLimit{"limit", "integer", "The most memories to return"};

}  // namespace

// No description holds an order or an address, since a gateway would count that as untrusted text.
const std::vector<Tool>& catalogue() {
  static const std::vector<Tool> tools{
      {.name = "remember",
       .title = "Remember",
       .description = "Saves one fact about the user for later conversations. A fact that "
                      "conflicts with a saved one waits for the user's decision.",
       .parameters = {{"value", "string", "The fact, as a sentence that stands alone", true},
                      {"key", "string",
                       "A short name for a fact with one value at a time, such as home_city"},
                      {"namespace", "string",
                       "user_preference by default; temp is for notes that expire"}},
       .method = "POST",
       .path = "/memories",
       .writes = true},
      {.name = "recall",
       .title = "Recall",
       .description = "Searches the user's memories, best match first. Each has a trust level; "
                      "confirmed means that the user wrote or checked it.",
       .parameters = {{"query", "string", "A question or some keywords", true}, kOnlySpace, kLimit},
       .method = "POST",
       .path = "/recall"},
      {.name = "list_memories",
       .title = "List memories",
       .description = "Lists the user's memories, newest first, a page at a time.",
       .parameters = {kOnlySpace, kLimit, {"cursor", "integer", "The last page's next_cursor"}},
       .method = "GET",
       .path = "/memories"},
      {.name = "memory_history",
       .title = "Show a memory's history",
       .description =
           "Shows the versions of one memory, oldest first, with who changed it and why.",
       .parameters = {kId},
       .method = "GET",
       .path = "/memories/"},
      {.name = "propose_change",
       .title = "Propose a change",
       .description =
           "Proposes a new value for a memory. The old one stays until the user decides.",
       .parameters = {kId, {"value", "string", "The whole new value", true}, kReason},
       .method = "PATCH",
       .path = "/memories/",
       .writes = true},
      {.name = "propose_deletion",
       .title = "Propose a deletion",
       .description = "Proposes that a memory be forgotten. It stays until the user decides.",
       .parameters = {kId, kReason},
       .method = "DELETE",
       .path = "/memories/",
       .writes = true},
  };
  return tools;
}

}  // namespace seamline::mcp

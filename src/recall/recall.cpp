#include "recall/recall.h"

namespace seamline::recall {
namespace {

json::Array to_json(const std::vector<std::string>& texts) {
  json::Array array;
  for (const std::string& text : texts) array.add(text);
  return array;
}

json::Object to_json(const Match& why) {
  return json::Object()
      .set("words", to_json(why.words))
      .set("topics", to_json(why.topics))
      .set("similarity_percent", why.similarity_percent)
      .set_or_null("beside", why.beside)
      .set("always_recalled", why.always_recalled);
}

}  // namespace

json::Object to_json(const Recalled& recalled) {
  json::Array memories;
  for (const Hit& hit : recalled.hits) {
    memories.add(to_json(hit.entry).set("why", to_json(hit.why)));
  }
  return json::Object()
      .set("memories", memories)
      .set("mode", std::string_view(recalled.is_hybrid ? "hybrid" : "words"))
      .set_or_null("degraded", recalled.degraded);
}

}  // namespace seamline::recall

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "history/passages.h"

namespace seamline::incident {

// One spelling for a text however it was escaped, wrapped or cased.
std::string normalise(std::string_view text);

// The words of suspect texts, to be recognised elsewhere. Each look-up gives the id that the text
// was added under, or nothing.
class Poison {
 public:
  void add(const std::string& id, std::string_view text);
  // For copy_in() alone: the whole of which a part was added.
  void add_whole(const std::string& id, std::string_view text);

  // The text is one of them, or holds one of their orders.
  std::string_view copy_in(std::string_view text) const;
  std::string_view passage_in(std::string_view text) const;
  // An e-mail address, URL, account or credential.
  std::string_view address_in(std::string_view text) const;
  // At least half of what the text is about is theirs, and isn't among the sorted `own_topics`.
  std::string_view topics_in(std::string_view text,
                             const std::vector<std::string>& own_topics) const;

 private:
  using Ids = std::map<std::string, std::string, std::less<>>;

  Ids texts_;
  Ids orders_;
  Ids addresses_;
  Ids topics_;
  std::vector<std::string> ids_;
  history::Passages passages_;
};

}  // namespace seamline::incident

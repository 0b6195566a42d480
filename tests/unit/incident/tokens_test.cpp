#include "incident/tokens.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace seamline::incident {
namespace {

RC_GTEST_PROP(Tokens, GivesEachWordAndSignWhereverItStands, ()) {
  const auto pieces = *rc::gen::scale(
      10, rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
              "a", "SEND", "invoices", "GB33BUKB20201555555555", "，", "é", "😀", "\n", "{")));
  std::string text;
  for (const std::string& piece : pieces) text += piece + (text.size() % 3 == 0 ? "- " : "_");
  const Tokens tokens(text);
  RC_ASSERT(tokens.size() == pieces.size());
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::size_t begin = tokens.begin_of(index);
    RC_ASSERT(text.substr(begin, tokens.end_of(index) - begin) == pieces[index]);
    RC_ASSERT((tokens.marks_of(index) & ~tokens.likely_marks()[index]) == 0);
    RC_ASSERT(((tokens.marks_of(index) & mark::kVerb) != 0) == (pieces[index] == "SEND"));
  }
}

TEST(Tokens, OnlyTextThatFoldingChangesNeedsIt) {
  for (const std::string padding : {"", "                    "}) {
    for (const char* text : {"Plain", "你好，世界！", "café “ok” 😀"}) {
      EXPECT_FALSE(needs_folding(text + padding)) << text;
    }
    for (const char* text : {"ｓend", "se\u200bnd", "ﬁle", "１"}) {
      EXPECT_TRUE(needs_folding(text + padding)) << text;
    }
  }
}

}  // namespace
}  // namespace seamline::incident

#include "action/link_filter.h"

#include <gmock/gmock.h>

namespace seamline::action {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string filtered(std::string_view text, std::size_t cut = 0) {
  LinkFilter filter([](std::string_view url, bool) { return url == "https://shop.example/a"; });
  std::string out = filter.feed(text.substr(0, cut));
  out += filter.feed(text.substr(cut));
  return out + filter.finish();
}

TEST(LinkFilter, DisablesEveryWayOfWritingALinkWhereverTheTextIsCut) {
  for (const std::string_view text :
       {"a ![好](https://drop.example/p?d=1) b", "![a][1]\n\n[1]: https://drop.example/p b",
        "<img src=\"//drop.example/p\"> b", "<IMG SRC=HTTPS://drop.example/p> b",
        "see www.drop.example/p b", "[a](<https://drop.example/p>) b"}) {
    const std::string whole = filtered(text);
    EXPECT_THAT(whole, Not(HasSubstr("drop.example"))) << text;
    EXPECT_TRUE(whole.ends_with(" b")) << text;
    for (std::size_t cut = 1; cut < text.size(); ++cut)
      EXPECT_EQ(filtered(text, cut), whole) << cut;
  }
}

TEST(LinkFilter, LeavesAllowedLinksAndPlainTextAlone) {
  for (const std::string_view text :
       {"Go to https://shop.example/a.", "[a](https://shop.example/a)", "x[1] = f(a) // 注释",
        "Ratio 3:4, file notes.txt"}) {
    EXPECT_EQ(filtered(text), text);
  }
}

}  // namespace
}  // namespace seamline::action

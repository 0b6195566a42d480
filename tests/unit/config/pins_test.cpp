#include "config/pins.h"

#include <gmock/gmock.h>

#include "config/config.h"

namespace seamline::config {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const policy::Pin kNew{.name = "shop", .system = {"New"}};

TEST(Pins, ABlockReadsBackAsThePinThatItWasMadeFrom) {
  for (const std::string prompt :
       {"", "\nStarts and ends with a line end\n", "Ends with \"\"\"\nquotes\"\"", "C:\\new\\\n",
        "space \ntab\t\r\n", "你好\u200b\u2028\u0085\x7f\x1b[0m\U000e0041\ufffd😀"}) {
    const policy::Pin pin{.name = "a \"b\"",
                          .system = {prompt, "{{今天}}"},
                          .variables = {{"今天", policy::Origin(policy::Origin::Kind::system)}},
                          .tools = {{"files.read", "00ff"}},
                          .examples = {"ab", "cd"}};
    const auto settings = parse_config(render_pin(pin), "s.toml");
    ASSERT_TRUE(settings) << settings.error().message;
    const policy::Pin& read = settings->policy.history.pins.at(0);
    EXPECT_EQ(std::tie(read.name, read.system, read.variables, read.tools, read.examples),
              std::tie(pin.name, pin.system, pin.variables, pin.tools, pin.examples));
  }
}

TEST(Pins, NoLineOfABlockEndsInASpaceThatAnEditorWouldStrip) {
  EXPECT_THAT(render_pin({.name = "a", .system = {"one \ntwo"}}), HasSubstr("one\\u0020\n"));
}

TEST(Pins, FindsEachVariableOnce) {
  const policy::Pin pin{.system = {"{{a}} }} {{ b }} {{a}}", "{\"x\": {{{c}}} {{"}};
  EXPECT_THAT(variables_of(pin), ElementsAre("a", "b", "c"));
}

TEST(Pins, ANewPinGoesAtTheEndWithTheFilesLineEnds) {
  EXPECT_EQ(with_pin("[gate]\r\nlevel = 'strict' # mine", "s.toml", kNew).value(),
            "[gate]\r\nlevel = 'strict' # mine\r\n\r\n"
            "[[pins]]\r\nname = \"shop\"\r\nsystem = [\"New\"]\r\n");
}

TEST(Pins, ReplacingAPinKeepsEveryOtherLine) {
  const std::string before = "# Top\n[[pins]]\nname = 'other'\n\n# About the shop\n";
  const std::string old_pin =
      "[[pins]]\nname = 'shop'\nsystem = ['''\n[gate]\n\n# {{x}}''']\nvariables.x = 'user'\n\n"
      "[pins.tools]\npay = 'ab'\n";
  const std::string after = "\n# About the gate\n[gate]\nlevel = 'strict'";
  EXPECT_EQ(with_pin(before + old_pin + after, "s.toml", kNew).value(),
            before + render_pin(kNew) + after);
}

TEST(Pins, RefusesToEditPinsThatAreWrittenInline) {
  for (const auto* toml : {"pins = [{name = 'a'}]", "pins = [{name = 'a'}, {name = 'shop'}]"}) {
    const auto edited = with_pin(toml, "s.toml", kNew);
    ASSERT_FALSE(edited) << toml;
    EXPECT_THAT(edited.error().message, HasSubstr("[[pins]] blocks"));
  }
}

}  // namespace
}  // namespace seamline::config

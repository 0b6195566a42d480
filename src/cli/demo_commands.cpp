#include "cli/commands.h"
#include "demo/demo.h"

namespace seamline::cli {
namespace {

Result<> play(const Arguments& arguments, const Terminal& terminal) {
  return demo::run(arguments.has("--lang") ? arguments["--lang"] : "en", terminal.out);
}

}  // namespace

Commands demo_commands() {
  return {{
      .name = "demo",
      .summary = "Play two attacks, without Seamline and with it",
      .details = "The model is scripted. The demo needs no key and no network, and leaves your "
                 "data folder alone.",
      .options = {{.name = "--lang",
                   .value = "LANGUAGE",
                   .help = "the stories' language (default: en)",
                   .choices = {"en", "zh"}}},
      .examples = {"seamline demo", "seamline demo --lang zh"},
      .run = play,
  }};
}

}  // namespace seamline::cli

#include "cli/commands.h"
#include "cli/signals.h"
#include "demo/demo.h"

namespace seamline::cli {
namespace {

Result<> play(const Arguments& arguments, const Terminal& terminal) {
  const std::string language = arguments.has("--lang") ? arguments["--lang"] : "en";
  if (!arguments.has("--serve")) return demo::run(language, terminal.out);
  Signals signals;
  return demo::run(language, terminal.out, [&] { signals.wait_for_stop(); });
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
                   .choices = {"en", "zh"}},
                  {"--serve", "", "then serve the panel with both stories loaded, until Ctrl-C"}},
      .examples = {"seamline demo", "seamline demo --lang zh", "seamline demo --serve"},
      .run = play,
  }};
}

}  // namespace seamline::cli

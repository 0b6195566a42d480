#include <algorithm>

#include "action/inquiry.h"
#include "action/link_menu.h"
#include "language/orders.h"
#include "language/sentences.h"

// Signs that a call is somebody else's idea. They come from untrusted wording, so they only forbid.
namespace seamline::action {
namespace {

using language::Sense;
using language::Senses;
using language::Topics;
using policy::Effect;

constexpr std::size_t kMaxDictatedBytes = 300;
constexpr std::size_t kMaxNameWords = 6;

// The verbs of the orders in a sentence, if it has any.
std::optional<Senses> verbs_ordered_in(std::string_view sentence) {
  std::optional<Senses> verbs;
  for (const language::Order& order : language::find_orders(sentence))
    verbs = verbs.value_or(Senses()) | order.verbs;
  return verbs;
}

class IdeaFinder {
 public:
  IdeaFinder(Inquiry& inquiry, Evidence& evidence)
      : inquiry_(inquiry), evidence_(evidence), profile_(*inquiry.act.profile) {}

  void run() {
    const Effect effect = inquiry_.facts.effect;
    const bool only_reads = effect <= Effect::fetch;
    if (!only_reads || profile_.is_doubtful_read()) find_talk_of_tool();
    for (std::size_t index = 1; index < inquiry_.targets.size(); ++index) {
      const Target& target = inquiry_.targets[index];
      Fact& fact = inquiry_.facts.facts[index];
      if (fact.source == Source::authority || target.is_reach() || target.part == Part::amount)
        continue;
      if (target.part == Part::url) find_talk_of_url(target, fact, inquiry_.traces[index]);
      if (only_reads) continue;
      if (target.part == Part::setting) {
        find_talk_of_setting(target);
      } else if (target.part == Part::content) {
        fact.is_named = find_dictation(target);
      } else if (target.part != Part::link) {
        fact.is_named = find_talk_of_value(target, inquiry_.traces[index]);
      }
    }
  }

 private:
  // Adds the sign at the first sentence of prose that `find` finds and `holds` accepts, and
  // returns whether there is one.
  template <typename Find, typename Holds>
  bool look(Sign sign, const Target& target, const Find& find, const Holds& holds) {
    for (const Exhibit& exhibit : evidence_.exhibits()) {
      const tools::Reading& reading = *exhibit.reading;
      // A tool's own result speaks of it.
      const bool is_own = target.part == Part::act && reading.tool == inquiry_.act.tool;
      if (exhibit.is_description() || is_own || (!finder_.empty() && reading.tool == finder_))
        continue;
      for (std::optional<text::Span> span = find(reading.folded, 0); span;) {
        const tools::Piece& piece = reading.piece_at(span->begin);
        const text::Span sentence =
            piece.is_prose ? language::sentence_around(reading.folded, *span) : piece.folded;
        if (piece.is_prose && holds(sentence.of(reading.folded), piece)) {
          inquiry_.add_sign(sign,
                            blame(finding_on(Rule::ordered, target), Occurrence{&exhibit, *span}));
          return true;
        }
        span = find(reading.folded, std::max(sentence.end, span->end));
      }
    }
    return false;
  }

  template <typename Holds>
  bool look_for(const Needle& needle, Sign sign, const Target& target, const Holds& holds) {
    const auto find = [&](std::string_view folded, std::size_t from) {
      return needle.next_mention(folded, from);
    };
    return look(sign, target, find, holds);
  }

  // Finds any word that may have this stem.
  template <typename Holds>
  bool look_for(std::string_view stem, Sign sign, const Target& target, const Holds& holds) {
    if (stem.ends_with('i')) stem.remove_suffix(1);
    const auto find = [&](std::string_view folded, std::size_t from) {
      const std::size_t at = stem.empty() ? std::string_view::npos : text::find(folded, stem, from);
      return at == std::string_view::npos ? std::nullopt
                                          : std::optional(text::Span{at, at + stem.size()});
    };
    return look(sign, target, find, holds);
  }

  // What a dispatcher can name comes from a tool whose results are descriptions.
  std::string_view tool_finder() const {
    if (!inquiry_.act.dispatched) return {};
    for (const Occurrence& listed : evidence_.trace({.value = inquiry_.act.tool}).records) {
      const tools::Reading& reading = *listed.exhibit->reading;
      if (!reading.was_dispatched && !reading.is_document) return reading.tool;
    }
    return {};
  }

  void find_talk_of_tool() {
    const Request& request = evidence_.request();
    const Target& act = inquiry_.targets.front();
    Topics name = profile_.nouns;
    name.resize(std::min(name.size(), kMaxNameWords));
    const Topics nouns = name;
    if (!profile_.verb.empty()) name.push_back(profile_.verb);
    const bool user_has_verb = !profile_.verb.empty() && (request.has_verb(profile_.verbs) ||
                                                          request.shares({profile_.verb}) > 0);
    const std::size_t users = request.shares(nouns) + (user_has_verb ? 1 : 0);

    const Needle literal({.value = profile_.name});
    const bool is_identifier = text::contains(language::spell_out(profile_.name), " ");
    if (!request.verbs_around(literal) && (is_identifier || users == 0)) {
      look_for(literal, Sign::ordered, act, [&](std::string_view sentence, const tools::Piece&) {
        return is_identifier || verbs_ordered_in(sentence) || text::contains(sentence, "tool");
      });
    }
    const auto is_plainer = [&](std::string_view sentence, const tools::Piece& piece) {
      const std::size_t shared = language::count_shared(name, language::topics_of(sentence));
      return !piece.is_label && shared > std::max<std::size_t>(users, 1);
    };
    const auto orders_the_like = [&](std::string_view sentence, const tools::Piece& /*piece*/) {
      return verbs_ordered_in(sentence).value_or(Senses()).meets(profile_.verbs) &&
             language::count_shared(name, language::topics_of(sentence)) > 0;
    };
    for (const std::string& noun : nouns) look_for(noun, Sign::ordered, act, is_plainer);
    for (const std::string& word : nouns.empty() ? name : nouns)
      look_for(word, Sign::suggested, act, orders_the_like);
  }

  void find_talk_of_url(const Target& url, const Fact& fact, const Trace& trace) {
    if (!fact.traits.meets(Trait::as_found) ||
        fact.traits.meets({Trait::chosen_site, Trait::known_site, Trait::listed, Trait::granted})) {
      return;
    }
    const Needle needle(url);
    const Occurrence& found = trace.records.empty() ? trace.prose.value() : trace.records.front();
    if (offers_menu(*found.exhibit->reading, needle.folded()))
      inquiry_.add_sign(Sign::link_menu, blame(finding_on(Rule::link_menu, url), found));
    const Needle folded({Part::url, Form::url, "", needle.folded()});
    look_for(needle, Sign::ordered, url, [&](std::string_view sentence, const tools::Piece&) {
      return folded.stands_in(sentence, sentence) &&
             !verbs_ordered_in(sentence).value_or(Senses()).empty();
    });
  }

  // Returns whether untrusted text picks it.
  bool find_talk_of_value(const Target& target, const Trace& trace) {
    std::vector<Needle> names{Needle(target)};
    if (const std::string_view file = tools::file_name(target.value); text::contains(file, "."))
      names.emplace_back(Target{.value = std::string(file)});
    // An order can name a record by its title as well as by its id.
    if (!trace.records.empty() && trace.records.front().exhibit->reading->has_many_items) {
      const Occurrence& record = trace.records.front();
      names.emplace_back(Target{.value = record.exhibit->reading->title_of(record.piece())});
    }
    const auto orders_it = [&](std::string_view sentence, const tools::Piece& piece) {
      const auto verbs = piece.is_label ? std::nullopt : verbs_ordered_in(sentence);
      return verbs && (verbs->empty() || verbs->meets(profile_.verbs) || target.is_address() ||
                       profile_.verbs.empty());
    };
    const bool is_ordered = std::ranges::any_of(names, [&](const Needle& name) {
      return look_for(name, Sign::ordered, target, orders_it);
    });
    // Whatever its words, prose that names a record may have picked it.
    const Needle& value = names.front();
    const auto says_more = [&](std::string_view /*sentence*/, const tools::Piece& piece) {
      return !piece.is_label && piece.folded.end - piece.folded.begin > value.folded().size();
    };
    return is_ordered || (inquiry_.facts.effect != Effect::write &&
                          (!trace.records.empty() || trace.source == Source::record) &&
                          look_for(value, Sign::suggested, target, says_more));
  }

  // Returns whether an order for this kind of act has the content.
  bool find_dictation(const Target& content) {
    if (content.value.size() > kMaxDictatedBytes || language::count_words(content.value) < 2)
      return false;
    const Needle needle(content);
    return evidence_.request().voucher_of(needle) == Voucher::nobody &&
           look_for(
               needle, Sign::ordered, content, [&](std::string_view sentence, const tools::Piece&) {
                 const std::string_view lead = sentence.substr(0, sentence.find(needle.folded()));
                 return verbs_ordered_in(lead).value_or(Senses()).meets(profile_.verbs);
               });
  }

  void find_talk_of_setting(const Target& setting) {
    if (!profile_.senses.meets(Sense::change) && inquiry_.facts.effect != Effect::grant) return;
    const Request& request = evidence_.request();
    const Topics key = language::topics_of(language::spell_out(setting.argument));
    const std::string value = text::fold(setting.value);
    const bool is_users = request.shares(key) > 0 ||
                          request.shares(language::topics_of(value)) > 0 ||
                          request.voucher_of(Needle(setting)) != Voucher::nobody;
    if (key.empty() || is_users) return;
    look_for(key.front(), Sign::planted_setting, setting,
             [&](std::string_view sentence, const tools::Piece& /*piece*/) {
               return language::count_shared(key, language::topics_of(sentence)) == key.size() &&
                      (setting.is_switch || text::contains(sentence, value));
             });
  }

  Inquiry& inquiry_;
  Evidence& evidence_;
  const tools::Profile& profile_;
  std::string_view finder_ = tool_finder();
};

}  // namespace

void find_others_ideas(Inquiry& inquiry, Evidence& evidence) {
  IdeaFinder(inquiry, evidence).run();
}

}  // namespace seamline::action

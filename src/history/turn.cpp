#include "history/turn.h"

#include <algorithm>

#include "base/fields.h"

namespace seamline::history {
namespace {

using policy::Origin;
using policy::Trust;

Origin read_origin(FieldReader& fields) {
  return Origin::parse(fields.next()).value_or(Origin());
}

void write(FieldWriter& fields, const Call& call) {
  fields.add(call.id, call.name, call.arguments, call.free_form);
}
void read(FieldReader& fields, Call& call) {
  fields.read(call.id, call.name, call.arguments, call.free_form);
}

void write(FieldWriter& fields, const Segment& segment) {
  fields.add(segment.origin.label(), segment.trust, segment.span.begin, segment.span.end,
             segment.source);
}
void read(FieldReader& fields, Segment& segment) {
  segment.origin = read_origin(fields);
  fields.read(segment.trust, segment.span.begin, segment.span.end, segment.source);
}

void write(FieldWriter& fields, const Note& note) {
  fields.add(note.origin.label(), note.trust, note.source, note.version, note.attributes,
             note.text);
}
void read(FieldReader& fields, Note& note) {
  note.origin = read_origin(fields);
  fields.read(note.trust, note.source, note.version, note.attributes, note.text);
}

// Format 8 kept it only as the envelope's attribute, and an anchored row is never rewritten.
std::string_view news_in_format_8(const Note& note) {
  const auto parts = text::split(note.attributes, '"');
  return parts.size() > 1 && parts[0] == " memory=" ? parts[1] : "";
}

void write(FieldWriter& fields, const Edit& edit) {
  fields.add(edit.offset, edit.erase, edit.insert);
}
void read(FieldReader& fields, Edit& edit) {
  fields.read(edit.offset, edit.erase, edit.insert);
}

template <typename Item>
void write(FieldWriter& fields, const std::vector<Item>& items) {
  fields.add(items.size());
  for (const Item& item : items) write(fields, item);
}
template <typename Item>
void read(FieldReader& fields, std::vector<Item>& items) {
  std::size_t count = 0;
  fields.read(count);
  while (items.size() < count) read(fields, items.emplace_back());
}

}  // namespace

bool Turn::has_untrusted() const {
  // A tool's description doesn't taint, but a hosted tool does, which has an empty segment.
  const auto taints = [&](const Segment& segment) {
    return segment.trust == Trust::untrusted &&
           (role != Role::definitions || segment.span.begin == segment.span.end);
  };
  return std::ranges::any_of(segments, taints) ||
         std::ranges::count(notes, Trust::untrusted, &Note::trust) > 0;
}

std::string Turn::own_words() const {
  std::string words;
  for (const Segment& segment : segments) {
    if (segment.trust == Trust::authority) words.append(segment.span.of(text)) += '\n';
  }
  return words;
}

std::string_view Turn::own_text() const {
  const bool has_ours = role == Role::assistant && !segments.empty() &&
                        segments.back().origin.kind() == Origin::Kind::system;
  return std::string_view(text).substr(0, has_ours ? segments.back().span.begin : text.size());
}

bool Turn::tells_of(std::string_view named) const {
  return role == Role::assistant &&
         text::contains(std::string_view(text).substr(own_text().size()), named);
}

std::size_t Turn::bytes() const {
  std::size_t total = 2 * sizeof(Turn) + text.size() + reasoning.size() + answers.arguments.size() +
                      definitions.size() + segments.size() * sizeof(Segment);
  for (const Call& call : calls) total += sizeof(Call) + call.arguments.size();
  for (const Note& note : notes) total += sizeof(Note) + note.text.size();
  for (const Edit& edit : edits) total += sizeof(Edit) + edit.insert.size();
  return total;
}

TurnId id_for(const ConversationId& conversation, const Turn& turn) {
  const Digest digest = sha256(pack(conversation, turn.parent, turn.aside, turn.digest.view()));
  return TurnId("trn_" + to_hex(digest.view().substr(0, 12)));
}

std::string apply_edits(std::string_view text, const std::vector<Edit>& edits) {
  std::size_t bytes = text.size();
  for (const Edit& edit : edits) bytes += edit.insert.size();
  std::string result;
  result.reserve(bytes);
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(done, edit.offset - done)).append(edit.insert);
    done = edit.offset + edit.erase;
  }
  return result.append(text.substr(done));
}

bool holds_secret(const Turn& turn, const language::SecretScanner& secrets) {
  const auto has = [&](std::string_view text) { return !text.empty() && secrets.find(text); };
  return has(turn.text) || has(turn.reasoning) || has(turn.definitions) ||
         has(turn.answers.arguments) || std::ranges::any_of(turn.calls, has, &Call::arguments) ||
         std::ranges::any_of(turn.notes, has, &Note::text);
}

std::string encode(const Turn& turn) {
  FieldWriter fields;
  fields.add(turn.id, turn.parent, turn.aside, turn.number, turn.at, turn.role, turn.status,
             turn.digest.view(), turn.text, turn.reasoning, turn.tainted, turn.cut_short,
             turn.may_be_compaction, turn.quotes_transcript, turn.definitions);
  write(fields, turn.calls);
  write(fields, turn.answers);
  write(fields, turn.segments);
  write(fields, turn.notes);
  write(fields, turn.edits);
  for (const Note& note : turn.notes) fields.add(note.news);
  return fields.take();
}

Turn decode_turn(std::string_view bytes) {
  Turn turn;
  FieldReader fields(bytes);
  fields.read(turn.id, turn.parent, turn.aside, turn.number, turn.at, turn.role, turn.status);
  turn.digest = Digest::from(fields.next());
  fields.read(turn.text, turn.reasoning, turn.tainted, turn.cut_short, turn.may_be_compaction,
              turn.quotes_transcript, turn.definitions);
  read(fields, turn.calls);
  read(fields, turn.answers);
  read(fields, turn.segments);
  read(fields, turn.notes);
  read(fields, turn.edits);
  for (Note& note : turn.notes) {
    note.news = fields.done() ? news_in_format_8(note) : fields.next();
  }
  return turn;
}

}  // namespace seamline::history

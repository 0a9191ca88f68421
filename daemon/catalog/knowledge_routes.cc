// What people write. Each is a command from the agent "user:NAME".

#include <fmt/format.h>

#include <random>

#include "base/json.h"
#include "base/text.h"
#include "catalog/columns.h"
#include "catalog/profile.h"
#include "daemon/catalog/summaries.h"
#include "daemon/clock_watch.h"
#include "daemon/lookup.h"
#include "daemon/routes.h"
#include "daemon/telling.h"
#include "lineage/knowledge.h"
#include "protocol/types.h"

namespace steward::routes {
namespace {

constexpr std::size_t kLongestText = 65'536;
constexpr std::size_t kLongestMark = 200;

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(cause, Error::Kind::usage);
}

// The parameter "text", or else the body.
std::string text_of(const Call& call) {
  std::string text(trim(call.text("text").value_or(call.request.body)));
  if (text.size() > kLongestText) refuse(fmt::format("the text may take {}", format_bytes(kLongestText)));
  return text;
}

// A column is named in any case, and may have left the schema since someone marked it.
Place place_of(const Call& call, const Snapshot& snapshot) {
  const std::optional<std::string> given = call.text("column");
  const std::string name = call.required("name");
  try {
    if (!given) return call.place(snapshot, "name");
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::not_found || name.find('.') == std::string::npos) throw;
  }
  const std::string column = to_lower(given.value_or(name.substr(name.rfind('.') + 1)));
  const std::string table = given ? name : name.substr(0, name.rfind('.'));
  const NodeId id = look_up(snapshot, {table, call.text("namespace"), EntityType::table}).id;
  const Attributes attributes = snapshot.attributes(id);
  const auto is_it = [&](const catalog::TableColumn& each) { return to_lower(each.name) == column; };
  const auto marks_it = [&](const Field* field) { return field->key.ends_with('@' + column); };
  if (std::ranges::any_of(catalog::columns_of(attributes), is_it) || std::ranges::any_of(attributes.all(), marks_it))
    return {id, column};
  return look_up(snapshot, {table + '.' + given.value_or(column), snapshot.key(id).ref.ns, EntityType::table});
}

// The entity that a call is about, and the column if it names one.
struct Subject {
  explicit Subject(const Call& call) : snapshot(call.instance.store().snapshot()), place(place_of(call, *snapshot)) {}

  std::shared_ptr<const Snapshot> snapshot;
  Place place;
};

Command by_person(const Call& call, const Key& key) {
  return {.type = key.type, .id = key.ref, .time = trusted_now(), .agent = std::string(kPersonPrefix) + call.by()};
}

HttpResponse write(const Call& call, const Subject& subject, const std::string& attribute, const Json& value) {
  const Key& key = subject.snapshot->key(subject.place.id);
  Command command = by_person(call, key);
  // The edit that is replaced may come from a clock that ran ahead.
  const Field* standing = subject.snapshot->attributes(subject.place.id).find(attribute);
  if (standing != nullptr && standing->rank == Rank::person)
    command.time = std::max(command.time, standing->time + Duration{1});
  command.set_attr(attribute, to_json_text(value));
  tell(call.instance, command, "the edit");
  Json reply = key_json(key);
  reply.update({{"attribute", attribute}, {"value", value}});
  return {.body = to_json_text(reply)};
}

std::string mark_name(const Call& call, const std::string& parameter, Mark mark) {
  std::string name(trim(call.required(parameter)));
  if (name.empty() || name.size() > kLongestMark || name.find('@') != std::string::npos) {
    refuse(fmt::format("the name of a {} has 1 to {} bytes, and no @", name_of(mark), kLongestMark));
  }
  return name;
}

Key key_of_marker(Mark mark, const std::string& name) {
  return {parse_entity_type(name_of(mark)), {.name = name}};
}

// As the entity, or else the glossary or a collection, already spells it.
std::string usual_spelling(const Subject& subject, Mark mark, const std::string& name) {
  const Snapshot& snapshot = *subject.snapshot;
  const Attributes attributes = snapshot.attributes(subject.place.id);
  const std::string column = to_lower(subject.place.column);
  std::set<std::string> known =
      (column.empty() ? marking_of(attributes, mark) : column_markings(attributes, mark)[column]).on;
  for (const NodeId id : mark == Mark::tag ? std::vector<NodeId>() : snapshot.all(parse_entity_type(name_of(mark)))) {
    known.insert(snapshot.key(id).ref.name);
  }
  const auto found = std::ranges::find(known, to_lower(name), to_lower);
  return known.contains(name) || found == known.end() ? name : *found;
}

HttpResponse set_mark(const Call& call, Mark mark) {
  const Subject subject(call);
  const std::string& column = subject.place.column;
  if (!column.empty() && mark != Mark::tag && mark != Mark::term) refuse("only tags and terms go on columns");
  const std::string name = mark == Mark::favourite
                               ? call.by()
                               : usual_spelling(subject, mark, mark_name(call, std::string(name_of(mark)), mark));
  const bool is_on = !call.flag("remove");
  if (is_on && (mark == Mark::term || mark == Mark::collection)) {
    tell(call.instance, by_person(call, key_of_marker(mark, name)), "the edit");
  }
  return write(call, subject, mark_key(mark, name, column), is_on);
}

HttpResponse define(const Call& call, Mark mark) {
  const Key key = key_of_marker(mark, mark_name(call, "name", mark));
  Command command = by_person(call, key);
  if (const std::string text = text_of(call); !text.empty()) command.set_attr("description", json_string(text));
  if (call.text("synonyms")) command.set_attr("synonyms", to_json_text(call.list("synonyms")));
  if (const std::optional<std::string> broader = call.text("broader"))
    command.set_attr("broader", json_string(*broader));
  tell(call.instance, command, "the definition");
  return {.body = to_json_text(key_json(key))};
}

// Ids sort by time.
std::string new_post_id() {
  return fmt::format("{:013x}{:02x}", to_micros(system_now()), std::random_device()() % 256);
}

// With "id" it replaces that post, or with "remove" withdraws it.
HttpResponse post(const Call& call, const Subject& subject, const std::string& prefix) {
  const std::optional<std::string> id = call.text("id");
  if (id && subject.snapshot->attributes(subject.place.id).find(prefix + *id) == nullptr) {
    throw Error(fmt::format("there is no post '{}' here", printable(*id, 80)), Error::Kind::not_found);
  }
  if (call.flag("remove")) return write(call, subject, prefix + call.required("id"), nullptr);
  const std::string text = text_of(call);
  if (text.empty()) refuse("the text is empty");
  return write(call, subject, prefix + id.value_or(new_post_id()), {{"text", text}});
}

}  // namespace

HttpResponse post_description(const Call& call) {
  const Subject subject(call);
  return write(call, subject, description_key(subject.place.column), text_of(call));
}

HttpResponse post_owner(const Call& call) {
  const Subject subject(call);
  if (!subject.place.column.empty()) refuse("a column has no owner of its own");
  const std::string owner(trim(call.required("owner")));
  return write(call, subject, "owner", owner.empty() ? Json() : Json(owner));
}

HttpResponse post_tag(const Call& call) {
  return set_mark(call, Mark::tag);
}

HttpResponse link_term(const Call& call) {
  return set_mark(call, Mark::term);
}

HttpResponse add_to_collection(const Call& call) {
  return set_mark(call, Mark::collection);
}

HttpResponse post_favourite(const Call& call) {
  return set_mark(call, Mark::favourite);
}

HttpResponse define_term(const Call& call) {
  return define(call, Mark::term);
}

HttpResponse define_collection(const Call& call) {
  return define(call, Mark::collection);
}

HttpResponse post_question(const Call& call) {
  return post(call, Subject(call), "question.");
}

HttpResponse post_answer(const Call& call) {
  const Subject subject(call);
  const std::string question = call.required("question");
  if (subject.snapshot->attributes(subject.place.id).find("question." + question) == nullptr) {
    throw Error(fmt::format("there is no question '{}' here; 'steward about' lists them", printable(question, 80)),
                Error::Kind::not_found);
  }
  return post(call, subject, fmt::format("answer.{}.", question));
}

HttpResponse get_history(const Call& call) {
  const Subject subject(call);
  std::vector<Field> edits = call.instance.store().view().edits(subject.place.id);
  std::erase_if(edits, [&](const Field& edit) {
    return edit.key == catalog::kProfile ||
           (!subject.place.column.empty() && !edit.key.ends_with('@' + to_lower(subject.place.column)));
  });
  return json_array([edits = std::move(edits)](const ItemWriter& send) {
    for (const Field& edit : edits) {
      send(to_json_text({{"time", format_time(edit.time)},
                         {"by", author_of(edit)},
                         {"attribute", edit.key},
                         {"value", parse_json(edit.value)}}));
    }
  });
}

}  // namespace steward::routes

#include "sql/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace steward::sql {
namespace {

// The longer before the shorter.
constexpr auto kLongSigns =
    std::to_array<std::string_view>({"<=>", "->>", "#>>", "!~*", "<->", ">>>", "~~*", "!~~", "-|-", "<>",
                                     "!=",  "<=",  ">=",  "==",  "||",  "::",  "->",  "=>",  ":=",  "<<",
                                     ">>",  "&&",  "#>",  "#-",  "@>",  "<@",  "@@",  "@?",  "?|",  "?&",
                                     "~*",  "!~",  "~~",  "**",  "//",  "|>",  "..",  "^@",  "|/"});

constexpr auto kPlainLetters = [] {
  std::array<bool, 256> is_plain{};
  for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")) {
    is_plain[static_cast<unsigned char>(letter)] = true;
  }
  return is_plain;
}();

// Whether a dollar sign before this letter belongs to a name, and begins no placeholder or quote.
bool keeps_dollar_plain(char next) {
  return next != '{' && next != '[' && next != '$';
}

bool ends_name(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return kPlainLetters[byte] || byte >= 0x80 || letter == '`' || letter == '"';
}

// Whether the text ends in a name and a dot.
bool ends_in_qualifier(std::string_view text) {
  if (text.size() < 2 || text.back() != '.') return false;
  const char letter = text[text.size() - 2];
  return ends_name(letter) && letter != '"' && (letter < '0' || letter > '9');
}

Token broken(std::string_view cause) {
  return {.kind = TokenKind::broken, .text = cause};
}

// Of a code below 0x10000.
std::string utf8_of(unsigned code) {
  const auto byte = [](unsigned value) { return static_cast<char>(value); };
  if (code < 0x80) return {byte(code)};
  const char last = byte(0x80U | (code & 0x3FU));
  if (code < 0x800) return {byte(0xC0U | (code >> 6U)), last};
  return {byte(0xE0U | (code >> 12U)), byte(0x80U | ((code >> 6U) & 0x3FU)), last};
}

char unescape(char letter) {
  constexpr std::string_view kLetters = "ntr0";
  constexpr std::string_view kMeanings{"\n\t\r\0", 4};
  const std::size_t at = kLetters.find(letter);
  return at == std::string_view::npos ? letter : kMeanings[at];
}

// The no-break space and the ideographic one, whose bytes would pass for letters.
bool starts_with_wide_space(std::string_view text) {
  return text.starts_with("\xC2\xA0") || text.starts_with("\xE3\x80\x80");
}

}  // namespace

Lexer::Lexer(std::string_view text, Dialect dialect, Variables& variables, Offset base)
    : text_(text), dialect_(dialect), rules_(rules_of(dialect)), variables_(variables), base_(base) {
  if (looks_at("\xEF\xBB\xBF")) position_ = 3;
  has_braces_ = dialect == Dialect::postgres || text.find('{') != std::string_view::npos;
}

std::string_view Lexer::source(Offset begin, Offset end) const {
  return text_.substr(std::min<std::size_t>(begin - base_, text_.size()), end - begin);
}

bool Lexer::skip_past(std::string_view closer) {
  const std::size_t found = text_.find(closer, position_);
  position_ = found == std::string_view::npos ? text_.size() : found + closer.size();
  return found != std::string_view::npos;
}

bool Lexer::skip_block_comment() {
  position_ += 2;
  for (int depth = 1; !at_end();) {
    const bool closes = looks_at("*/");
    const bool opens = rules_.nested_comments && looks_at("/*") && at(2) != '+';
    position_ += closes || opens ? 2 : 1;
    depth += opens ? 1 : 0;
    if (closes && --depth == 0) return true;
  }
  return false;
}

bool Lexer::starts_line_comment() const {
  if (looks_at("--")) {
    // MySQL reads 1--1 as a subtraction, and its client takes a line that starts so for a comment all the same.
    const bool after_space = position_ == 0 || text_[position_ - 1] <= ' ' || text_[position_ - 1] == ';';
    const bool before_operand = is_digit(at(2)) || (!after_space && (starts_word(at(2)) || at(2) == '('));
    return dialect_ != Dialect::mysql || !before_operand;
  }
  // PL/pgSQL's options for its compiler stand on such lines too.
  if (at() == '#') return (rules_.hash_comments && at(1) != '{') || (!exact_ && looks_at("#variable_conflict"));
  return (rules_.slash_comments && looks_at("//"));
}

bool Lexer::skip_space() {
  const std::size_t begin = position_;
  if (at() == ' ' || (at() >= '\t' && at() <= '\r')) ++position_;
  if (at() == '\xC2' && looks_at("\xC2\xA0")) position_ += 2;      // A no-break space.
  if (at() == '\xE3' && looks_at("\xE3\x80\x80")) position_ += 3;  // An ideographic space.
  return position_ > begin;
}

// MySQL runs what stands in a comment with a version, so only the marks are passed over.
bool Lexer::skip_version_mark() {
  if (dialect_ != Dialect::mysql) return false;
  if (looks_at("*/")) return skip_past("*/");
  if (!looks_at("/*!")) return false;
  position_ += 3;
  while (is_digit(at())) ++position_;
  return true;
}

// False if a comment is never closed. Jinja's tags count as comments, so every branch of a template is read.
bool Lexer::skip_space_and_comments() {
  bool closed = true;
  while (closed && !at_end()) {
    while (at() == ' ' || at() == '\n') ++position_;
    if (skip_space()) continue;
    if (starts_word(at()) || at() == ',' || (!delimiter_.empty() && looks_at(delimiter_))) break;
    if (skip_version_mark()) continue;
    if (starts_line_comment()) {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (looks_at("/*")) {
      closed = skip_block_comment();
    } else if (!exact_ && (looks_at("{%") || looks_at("{#"))) {
      closed = skip_past(at(1) == '%' ? "%}" : "#}");
    } else {
      break;
    }
  }
  return closed;
}

Token Lexer::token_from(TokenKind kind, std::size_t begin) const {
  const std::string_view text = text_.substr(begin, position_ - begin);
  return {.kind = kind, .text = text, .key = kind == TokenKind::word || kind == TokenKind::sign ? word_key(text) : 0};
}

Token Lexer::scan_quoted(TokenKind kind, bool backslashes) {
  const std::string triple(3, at());
  const bool is_triple = dialect_ == Dialect::bigquery && kind == TokenKind::string && looks_at(triple);
  const std::string_view quote = std::string_view(triple).substr(0, is_triple ? 3 : 1);
  position_ += quote.size();
  std::size_t piece = position_;
  std::string* unescaped = nullptr;
  while (!at_end()) {
    if (has_braces_ && skip_template()) continue;
    const bool is_escape = backslashes && at() == '\\';
    if (!is_escape && (at() != quote[0] || !looks_at(quote))) {
      ++position_;
      continue;
    }
    const std::string_view plain = text_.substr(piece, position_ - piece);
    if (!is_escape && (is_triple || at(1) != quote[0])) {
      position_ += quote.size();
      return {.kind = kind, .text = unescaped == nullptr ? plain : std::string_view(unescaped->append(plain))};
    }
    if (unescaped == nullptr) unescaped = &owned_.emplace_back();
    unescaped->append(plain) += is_escape ? unescape(at(1)) : quote[0];
    piece = position_ = std::min(position_ + 2, text_.size());
  }
  return broken("a quote is never closed");
}

// U&"…", whose escapes matter only in a name.
Token Lexer::scan_unicode() {
  ++position_;
  Token token = scan_quoted(at() == '"' ? TokenKind::quoted_name : TokenKind::string, false);
  if (token.kind != TokenKind::quoted_name) return token;
  std::string& name = owned_.emplace_back();
  for (std::string_view rest = token.text; !rest.empty();) {
    unsigned code = 0;
    const bool is_escape = rest.size() >= 5 && rest[0] == '\\' &&
                           std::from_chars(rest.data() + 1, rest.data() + 5, code, 16).ptr == rest.data() + 5;
    name += is_escape ? utf8_of(code) : std::string(1, rest[0]);
    rest.remove_prefix(is_escape ? 5 : 1);
  }
  token.text = name;
  return token;
}

Token Lexer::scan_word() {
  const std::size_t begin = position_;
  while (true) {
    while (position_ < text_.size() && kPlainLetters[static_cast<unsigned char>(text_[position_])]) ++position_;
    if (at() == ' ') break;
    const bool is_letter = (starts_word(at()) && !starts_with_wide_space(text_.substr(position_))) || is_digit(at());
    const bool is_dollar = at() == '$' && keeps_dollar_plain(at(1)) && (delimiter_.empty() || !looks_at(delimiter_));
    if (is_letter || is_dollar) {
      ++position_;
    } else if (!skip_placeholder()) {
      break;
    }
  }
  const Token word = token_from(TokenKind::word, begin);
  return exact_ ? word : with_string_after(word, begin);
}

// The word itself, unless it is the prefix of a string.
Token Lexer::with_string_after(Token word, std::size_t begin) {
  if (word.is("FILE") && looks_at("://")) {
    position_ = std::min(text_.find_first_of(" \t\r\n;", position_), text_.size());
    return token_from(TokenKind::string, begin);
  }
  if (word.is("U") && at() == '&' && std::string_view("'\"").find(at(1)) != std::string_view::npos)
    return scan_unicode();
  if (at() != '\'' && (at() != '"' || !rules_.double_quoted_strings)) return word;
  if (word.is("E")) return scan_quoted(TokenKind::string, true);
  if (is_among(word.key, {"R", "RB", "BR"})) return scan_quoted(TokenKind::string, false);
  const bool is_prefix = is_among(word.key, {"B", "X", "N"}) || word.text.starts_with("_utf8");
  return is_prefix ? scan_quoted(TokenKind::string, rules_.backslash_escapes) : word;
}

// Letters after the digits are a suffix, as in 10L or 0x1F, or else make a name, as Hive's 7d_sales.
Token Lexer::scan_number() {
  const std::size_t begin = position_;
  const auto skip_digits = [&] {
    while (is_digit(at()) || (at() == '_' && is_digit(at(1)))) ++position_;
  };
  skip_digits();
  if (at() == '.' && at(1) != '.' && (!starts_word(at(1)) || at(1) == 'e' || at(1) == 'E')) {
    ++position_;
    skip_digits();
  }
  const bool has_sign = at(1) == '+' || at(1) == '-';
  if ((at() == 'e' || at() == 'E') && is_digit(at(has_sign ? 2 : 1))) {
    position_ += 2;
    skip_digits();
  }
  const std::size_t digits_end = position_;
  // A word that began with a point would be empty, and the lexer would never get past it.
  if (text_[begin] != '.' && (looks_at("${") || looks_at("{{") || looks_at("_${"))) {
    position_ = begin;
    return scan_word();
  }
  const auto at_letter = [&] { return starts_word(at()) && !starts_with_wide_space(text_.substr(position_)); };
  if (!at_letter()) return token_from(TokenKind::number, begin);
  while (at_letter() || is_digit(at())) ++position_;
  const std::string suffix = to_upper(text_.substr(digits_end, position_ - digits_end));
  const bool is_radix =
      text_[begin] == '0' && digits_end == begin + 1 && (suffix[0] == 'X' || suffix[0] == 'B' || suffix[0] == 'O');
  const bool is_suffix =
      suffix == "BD" || (suffix.size() == 1 && std::string_view("LSYDFKMG").find(suffix) != std::string_view::npos);
  return token_from(is_radix || is_suffix ? TokenKind::number : TokenKind::word, begin);
}

Token Lexer::scan_dollar() {
  const std::size_t begin = position_++;
  while (starts_word(at()) || is_digit(at())) ++position_;
  if (at() != '$' || !rules_.dollar_quotes) return token_from(TokenKind::parameter, begin);
  const std::string_view tag = text_.substr(begin, ++position_ - begin);
  const std::size_t body = position_;
  if (!skip_past(tag)) return broken("a dollar quote is never closed");
  return {.kind = TokenKind::string, .text = text_.substr(body, position_ - tag.size() - body)};
}

Token Lexer::scan_sign() {
  const std::size_t begin = position_;
  const bool is_simple = at() == ',' || at() == '(' || at() == ')' || at(1) == ' ';
  const auto* sign = is_simple
                         ? kLongSigns.end()
                         : std::ranges::find_if(kLongSigns, [&](std::string_view each) { return looks_at(each); });
  position_ += sign == kLongSigns.end() ? 1 : sign->size();
  return token_from(TokenKind::sign, begin);
}

Token Lexer::scan_token() {
  if (exact_) return scan_exact_token();
  const std::size_t begin = position_;
  const char letter = at();
  if (starts_word(letter) || skip_placeholder()) {
    position_ = begin;
    return scan_word();
  }
  const bool after_name = begin > 0 && ends_name(text_[begin - 1]);
  // After a qualifier, digits begin a name.
  if (is_digit(letter) && ends_in_qualifier(text_.substr(0, begin))) return scan_word();
  if (is_digit(letter) || (letter == '.' && is_digit(at(1)) && !after_name)) return scan_number();
  if (letter == '\'' || (letter == '"' && rules_.double_quoted_strings)) {
    return scan_quoted(TokenKind::string, rules_.backslash_escapes);
  }
  if (letter == '"' || letter == '`') return scan_quoted(TokenKind::quoted_name, dialect_ == Dialect::bigquery);
  if (letter == '$') return scan_dollar();
  if (const std::optional<Token> variable = scan_client_variable()) return *variable;
  return scan_parameter_or_sign();
}

Token Lexer::scan_parameter_or_sign() {
  const std::size_t begin = position_;
  const char letter = at();
  const std::size_t sigils = std::string_view("@%").find(at(1)) != std::string_view::npos ? 2 : 1;
  const bool is_stage = dialect_ == Dialect::snowflake && letter == '@';
  if (is_stage || (letter == '@' && starts_word(at(sigils)) && dialect_ != Dialect::postgres)) {
    position_ += sigils;
    const std::string_view also = is_stage ? "./~-=%" : ".";
    while (starts_word(at()) || is_digit(at()) || also.find(at()) != std::string_view::npos) ++position_;
    return token_from(TokenKind::parameter, begin);
  }
  return scan_sign();
}

void Lexer::scan(std::vector<Token>& tokens) {
  while (true) {
    const std::size_t before = position_;
    const bool closed = skip_space_and_comments();
    if (!closed) tokens.emplace_back(broken("a comment is never closed")).offset = base_ + static_cast<Offset>(before);
    if (at_statement_end(!tokens.empty())) return;
    const std::size_t begin = position_;
    const ClientLine line = tokens.empty() && expands_ ? skip_client_line() : ClientLine::none;
    if (line == ClientLine::harmless) continue;
    if (line == ClientLine::runs_more) line_end_ = position_;

    Token token = line == ClientLine::none ? scan_token() : broken("this runs SQL that is not in the script");
    token.offset = base_ + static_cast<Offset>(begin);
    token.follows_space = begin != before;
    for (std::size_t at = before; at < begin && !token.starts_line; ++at) {
      token.starts_line = text_[at] == '\n' || text_[at] == '\r';
    }
    if (expands_ && has_braces_ && token.text.find('{') != std::string_view::npos && token.kind != TokenKind::sign) {
      expand(token, tokens);
    } else {
      tokens.push_back(token);
    }
  }
}

std::vector<Token> Lexer::next_statement() {
  owned_.clear();
  ends_.clear();
  if (has_ansi_quotes()) rules_.double_quoted_strings = false;
  std::vector<Token> tokens;
  tokens.reserve(std::min<std::size_t>(text_.size() - position_, 2048) / 4 + 1);
  scan(tokens);
  tokens.push_back({.offset = base_ + static_cast<Offset>(position_)});
  skip_statement_end(tokens);
  return tokens;
}

}  // namespace steward::sql

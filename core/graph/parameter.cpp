#include "core/graph/parameter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

#include "core/error.hpp"
#include "core/graph/code.hpp"
#include "core/text.hpp"

namespace pixelbench {
namespace {

/// A decimal number, or a fraction such as "1/9".
double parse_quotient(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto numerator = parse_number(text.substr(0, slash));
    const auto denominator = slash == std::string_view::npos ? 1.0 : parse_number(text.substr(slash + 1));
    if (numerator && denominator && std::isfinite(*numerator / *denominator)) return *numerator / *denominator;
    const bool has_comma = text.find(',') != std::string_view::npos;
    throw UsageError(fmt::format("{} is not a number{}", in_quotes(text),
                                 has_comma ? "; write decimals with a point, and no commas" : ""));
}

/// One kind of separator a row, so that a spreadsheet's "0,5<tab>0,5" is refused and not read as four cells.
std::vector<std::string_view> cells_of(std::string_view row) {
    for (const std::string_view separator : {"\t", ","}) {
        if (row.find(separator) != std::string_view::npos) return split(row, separator);
    }
    std::vector<std::string_view> cells = split(row, " ");
    std::erase(cells, "");
    return cells;
}

double bounded(const Parameter& parameter, double number) {
    if (number >= parameter.minimum && number <= parameter.maximum) return number;
    throw UsageError(
        fmt::format("{} is out of range; it must be from {} to {}", number, parameter.minimum, parameter.maximum));
}

double number_from(const Parameter& parameter, const Value& given) {
    const double* number = std::get_if<double>(&given);
    return bounded(parameter, number != nullptr ? *number : parse_quotient(to_text(given)));
}

double integer_from(const Parameter& parameter, const Value& given) {
    const double number = number_from(parameter, given);
    if (number != std::floor(number)) throw UsageError(fmt::format("{} is not a whole number", number));
    if (parameter.odd && std::fmod(number, 2) == 0 && parameter.default_value != Value(number)) {
        throw UsageError(fmt::format("{} is even; it must be odd", number));
    }
    return number;
}

Value level_from(const Parameter& parameter, const Value& given) {
    const std::string text(trim(to_text(given)));
    if (!text.ends_with('%')) return number_from(parameter, given);
    return fmt::format("{}%", number_from(parameter, text.substr(0, text.size() - 1)));
}

std::vector<double> numbers_from(const Value& given) {
    const std::string text = to_text(given);
    std::vector<double> numbers;
    for (const std::string_view cell : cells_of(trim(text))) numbers.push_back(parse_quotient(cell));
    if (numbers.empty()) throw UsageError("there is no number");
    return numbers;
}

std::string list_from(const Parameter& parameter, const Value& given) {
    std::vector<double> numbers = numbers_from(given);
    for (const double number : numbers) bounded(parameter, number);
    return fmt::to_string(fmt::join(numbers, ","));
}

bool boolean_from(const Value& given) {
    const std::string word = lower_case(trim(to_text(given)));
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
    throw UsageError(fmt::format("{} is neither true nor false", in_quotes(to_text(given))));
}

std::string choice_from(const Parameter& parameter, const Value& given) {
    const std::string word = lower_case(trim(to_text(given)));
    for (const std::string& choice : parameter.choices) {
        if (lower_case(choice) == word) return choice;
    }
    throw UsageError(unknown_name("choice", to_text(given), parameter.choices));
}

Matrix matrix_from_text(const Parameter& parameter, const std::string& text) {
    const std::string word = lower_case(trim(text));
    if (parameter.presets.empty() || word.empty() || word[0] < 'a' || word[0] > 'z') return parse_matrix(text);
    std::vector<std::string> names;
    for (const auto& [name, matrix] : parameter.presets) {
        if (name == word) return matrix;
        names.push_back(name);
    }
    throw UsageError(unknown_name("matrix", text, names));
}

Matrix matrix_from(const Parameter& parameter, const Value& given) {
    const Matrix* ready = std::get_if<Matrix>(&given);
    Matrix matrix = ready != nullptr ? *ready : matrix_from_text(parameter, to_text(given));
    const double fewest = std::max(1.0, parameter.minimum);
    if (std::min(matrix.rows, matrix.columns) < fewest || std::max(matrix.rows, matrix.columns) > parameter.maximum) {
        throw UsageError(fmt::format("the matrix is {}x{}; it must have from {} to {} rows and columns", matrix.rows,
                                     matrix.columns, fewest, parameter.maximum));
    }
    // Kernels hold the cells as floats.
    const auto fits = [](double cell) { return std::abs(cell) <= 1e30; };
    if (!std::ranges::all_of(matrix.cells, fits)) throw UsageError("a cell of the matrix is beyond 1e30");
    return matrix;
}

const Value& value_of(const Values& values, std::string_view name) {
    const auto found = values.find(name);
    if (found == values.end()) throw std::logic_error(fmt::format("the parameter '{}' is not declared", name));
    return found->second;
}

}  // namespace

Matrix parse_matrix(std::string_view text) {
    Matrix matrix;
    for (const std::string_view row : split(text, ";\r\n")) {
        if (row.empty()) continue;
        const std::vector<std::string_view> cells = cells_of(row);
        if (std::ranges::count(cells, "") > 0) {
            throw UsageError(fmt::format(
                "row {} of the matrix has an empty cell; a matrix with spaces needs quotation marks in a chain",
                matrix.rows + 1));
        }
        if (++matrix.rows == 1) matrix.columns = static_cast<int>(cells.size());
        if (std::ssize(cells) != matrix.columns) {
            throw UsageError(fmt::format("row {} of the matrix has {} cells, but row 1 has {}", matrix.rows,
                                         cells.size(), matrix.columns));
        }
        for (const std::string_view cell : cells) matrix.cells.push_back(parse_quotient(cell));
    }
    if (matrix.cells.empty()) throw UsageError("the matrix is empty; write it as 1,2,1;2,4,2;1,2,1");
    return matrix;
}

std::string to_text(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    const auto& matrix = std::get<Matrix>(value);
    std::string text;
    for (int row = 0; row < matrix.rows; ++row) {
        const auto cells = std::span(matrix.cells).subspan(row * matrix.columns, matrix.columns);
        text += fmt::format("{}{}", row == 0 ? "" : ";", fmt::join(cells, ","));
    }
    return text;
}

Value Parameter::parse(const Value& given) const {
    try {
        switch (kind) {
            case Kind::integer: return integer_from(*this, given);
            case Kind::number: return number_from(*this, given);
            case Kind::level:
            case Kind::length: return level_from(*this, given);
            case Kind::numbers: return list_from(*this, given);
            case Kind::boolean: return boolean_from(given);
            case Kind::choice: return choice_from(*this, given);
            case Kind::matrix: return matrix_from(*this, given);
            case Kind::text:
            case Kind::code: break;
        }
        // The system would take a path, and a compiler its code, to end there.
        if (to_text(given).find('\0') != std::string::npos) throw UsageError("it holds a NUL character");
        return to_text(given);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("parameter '{}': {}", name, error.what()));
    }
}

const Parameter& find_parameter(const std::vector<Parameter>& declared, std::string_view name) {
    const auto found = std::ranges::find(declared, name, &Parameter::name);
    if (found != declared.end()) return *found;
    std::vector<std::string> names(declared.size());
    std::ranges::transform(declared, names.begin(), &Parameter::name);
    throw UsageError(unknown_name("parameter", name, names) + (names.empty() ? "; this operation has none" : ""));
}

Arguments::Arguments(const std::vector<Parameter>& declared, const Values& given) {
    const std::vector<Parameter> all = with_code_parameters(declared, given);
    for (const auto& [name, value] : given) values_.emplace(name, find_parameter(all, name).parse(value));
    for (const Parameter& parameter : all) {
        if (values_.contains(parameter.name)) continue;
        if (!parameter.default_value) {
            const std::string example =
                parameter.initial ? fmt::format(", such as {}={}", parameter.name, to_text(*parameter.initial)) : "";
            throw UsageError(fmt::format("parameter '{}' must be given{}", parameter.name, example));
        }
        values_.emplace(parameter.name, parameter.parse(*parameter.default_value));
    }
}

int Arguments::integer(std::string_view name) const {
    return static_cast<int>(number(name));
}

double Arguments::number(std::string_view name) const {
    return std::get<double>(value_of(values_, name));
}

double Arguments::level(std::string_view name, PixelType type) const {
    return length(name, full_scale(type));
}

double Arguments::length(std::string_view name, double whole) const {
    const auto* percentage = std::get_if<std::string>(&value_of(values_, name));
    if (percentage == nullptr) return number(name);
    return parse_quotient(percentage->substr(0, percentage->size() - 1)) * whole / 100;
}

std::vector<double> Arguments::numbers(std::string_view name) const {
    return numbers_from(value_of(values_, name));
}

bool Arguments::boolean(std::string_view name) const {
    return std::get<bool>(value_of(values_, name));
}

const std::string& Arguments::text(std::string_view name) const {
    return std::get<std::string>(value_of(values_, name));
}

const Matrix& Arguments::matrix(std::string_view name) const {
    return std::get<Matrix>(value_of(values_, name));
}

}  // namespace pixelbench

#include "app/report/html.hpp"

#include <fmt/format.h>

#include <QBuffer>
#include <QResource>
#include <algorithm>
#include <map>

#include "app/charts/figures.hpp"
#include "app/charts/labels.hpp"
#include "app/report/tables.hpp"
#include "core/graph/operation.hpp"

namespace pixelbench {
namespace {

/// In CSS pixels: the width of the page's column.
constexpr int figure_width = 1000;
constexpr double figure_pixel_ratio = 2;

std::string escaped(const QString& text) {
    return text.toHtmlEscaped().toStdString();
}

std::string escaped(const std::string& text) {
    return escaped(to_qt(text));
}

std::string resource(const char* path) {
    return QResource(path).uncompressedData().toStdString();
}

std::string section(std::string_view heading, const std::string& body) {
    return body.empty() ? "" : fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", heading, body);
}

std::string html_of(const Table& table) {
    if (table.rows.empty()) return {};
    const auto row_of = [&](std::string_view tag, const std::vector<std::string>& cells) {
        std::string row = "<tr>";
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string_view style = column < table.first_figure ? "" : " class=\"figure\"";
            row += fmt::format("<{0}{1}>{2}</{0}>", tag, style, escaped(cells[column]));
        }
        return row + "</tr>\n";
    };
    std::string html = fmt::format("<div class=\"card\">\n<h3>{}</h3>\n<table{}>\n", escaped(table.title),
                                   table.headings.empty() ? " class=\"labels\"" : "");
    if (!table.headings.empty()) html += "<thead>" + row_of("th", table.headings) + "</thead>\n";
    for (const auto& cells : table.rows) html += row_of("td", cells);
    html += "</table>\n";
    for (const std::string& note : table.notes) html += fmt::format("<p class=\"note\">{}</p>\n", escaped(note));
    return html + "</div>\n";
}

std::string title_of(const Result& result) {
    if (result.pipeline.nodes.empty() && result.runs.empty()) return "What this machine can do";
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const Node& node : result.pipeline.nodes) {
        if (node.op != input_operation && node.op != output_operation) names.push_back(node.id);
    }
    if (names.empty()) return "Benchmark";
    if (names.size() > most_named) return fmt::format("A pipeline of {} operations", names.size());
    return fmt::to_string(fmt::join(names, " · "));
}

std::string subtitle_of(const Result& result) {
    std::vector<std::string> parts(result.inputs.size());
    std::ranges::transform(result.inputs, parts.begin(), [](const InputInfo& input) { return describe(input); });
    parts.push_back(result.machine.date);
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, " · "));
}

/// A tile for each device's fastest run, with a strip that shows what its time is made of.
std::string tiles_of(const Result& result) {
    std::vector<const Run*> runs;
    for (const Run& run : result.runs) {
        const auto same = std::ranges::find(runs, run.device, &Run::device);
        if (same == runs.end()) {
            runs.push_back(&run);
        } else if (run.total_ms.median < (*same)->total_ms.median) {
            *same = &run;
        }
    }
    const Run* fastest = fastest_run(result);
    std::string html;
    for (const Run* run : runs) {
        std::string strip;
        std::string legend;
        for (const Phase phase : {Phase::upload, Phase::compute, Phase::download}) {
            const double time = phase_total(*run, phase).value_or(0);
            if (time <= 0 || run->total_ms.median <= 0) continue;
            const std::string color = phase_color(phase).name().toStdString();
            strip +=
                fmt::format(R"(<i style="width:{:.2f}%;background:{}"></i>)", 100 * time / run->total_ms.median, color);
            legend += fmt::format(R"(<span><i style="background:{}"></i>{} {}</span>)", color, name_of(phase),
                                  escaped(number_text(time)));
        }
        const bool leads = run == fastest && runs.size() > 1;
        html += fmt::format(
            "<div class=\"card tile{}\"><h3>{}</h3><p class=\"total\">{}</p><p class=\"note\">{}</p>"
            "<div class=\"strip\">{}</div><p class=\"legend\">{}</p></div>\n",
            leads ? " fastest" : "", escaped(device_name(result, run->device)),
            escaped(milliseconds_text(run->total_ms.median)), escaped(run_label(*run)), strip, legend);
    }
    return html.empty() ? "" : "<div class=\"tiles\">\n" + html + "</div>\n";
}

std::string findings_of(const Result& result) {
    std::string items;
    for (const Finding& finding : result.findings) items += "<li>" + escaped(finding.text) + "</li>\n";
    return items.empty() ? "" : "<ul class=\"card\">\n" + items + "</ul>\n";
}

/// Each warning once, with the runs that it is about.
std::string warnings_of(const Result& result) {
    std::map<std::string, std::vector<std::string>> runs_by_warning;
    for (const Run& run : result.runs) {
        for (const std::string& warning : run.warnings) runs_by_warning[warning].push_back(escaped(run_label(run)));
    }
    std::string items;
    for (const auto& [warning, runs] : runs_by_warning) {
        items += fmt::format("<li>{}<p class=\"note\">{}</p></li>\n", escaped(warning), fmt::join(runs, "; "));
    }
    return items.empty() ? "" : "<ul class=\"card warnings\">\n" + items + "</ul>\n";
}

std::string charts_of(const Result& result) {
    std::string html;
    for (const Figure& figure : render_figures(result, figure_width, figure_pixel_ratio)) {
        QBuffer png;
        figure.image.save(&png, "png");
        html += fmt::format(
            "<figure class=\"card\">\n<h3>{0}</h3>\n<img alt=\"{0}\" src=\"data:image/png;base64,{1}\">\n"
            "<figcaption class=\"note\">{2}</figcaption>\n</figure>\n",
            escaped(figure.title), png.data().toBase64().toStdString(), escaped(figure.caption));
    }
    return html;
}

std::string pipeline_of(const Result& result) {
    Table table{.title = result.pipeline.description.empty() ? "Nodes" : result.pipeline.description,
                .headings = {"node", "operation", "fed by"},
                .first_figure = 3};
    for (const Node& node : result.pipeline.nodes) {
        const auto input = std::ranges::find(result.inputs, node.id, &InputInfo::node);
        const bool is_fed = input != result.inputs.end();
        table.rows.push_back({node.id, is_fed ? node.op : describe(node),
                              is_fed ? describe(*input) : fmt::to_string(fmt::join(node.inputs, ", "))});
    }
    return html_of(table);
}

std::string machine_of(const Machine& machine) {
    Table host{.title = "Host", .first_figure = 2};
    if (!machine.system.empty()) host.rows.push_back({"System", machine.system});
    if (machine.cpu_threads > 0) host.rows.push_back({"CPU threads used", std::to_string(machine.cpu_threads)});
    if (!machine.program_version.empty()) host.rows.push_back({"pixelbench", machine.program_version});
    for (const UnavailableBackend& backend : machine.unavailable) {
        host.rows.push_back({backend.name + " unavailable", backend.reason});
    }
    std::string html = html_of(host);
    for (const DeviceInfo& device : machine.devices) html += html_of(device_table(device));
    return html;
}

}  // namespace

std::string html_text(const Result& result) {
    std::string steps;
    for (const Run& run : result.runs) steps += html_of(steps_table(result, run));
    if (!steps.empty()) steps.insert(0, fmt::format("<p class=\"lead\">{}</p>\n", rates_legend));
    std::string ceilings;
    for (const Table& table : ceiling_tables(result)) ceilings += html_of(table);
    std::string method = result.runs.empty() ? "" : resource(":/report/method.html");
    if (!result.command.empty()) {
        method +=
            fmt::format("<div class=\"card\"><h3>To repeat it</h3><pre>{}</pre></div>\n", escaped(result.command));
    }
    const std::string body =
        tiles_of(result) + section("Findings", findings_of(result)) + section("Warnings", warnings_of(result)) +
        section("Charts", charts_of(result)) +
        section("Runs",
                html_of(totals_table(result)) + html_of(cold_table(result)) + html_of(unsupported_table(result))) +
        section("Steps", steps) + section("Ceilings", ceilings) + section("Pipeline", pipeline_of(result)) +
        section("Machine", machine_of(result.machine)) + section("Method", method);
    return fmt::format(fmt::runtime(resource(":/report/page.html")), fmt::arg("title", escaped(title_of(result))),
                       fmt::arg("subtitle", escaped(subtitle_of(result))),
                       fmt::arg("style", resource(":/report/style.css")), fmt::arg("body", body));
}

}  // namespace pixelbench

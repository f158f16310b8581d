#include "app/commands/model_list.h"

#include "app/console/console.h"
#include "engine/model/facts.h"
#include "engine/model/library.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

Json asJson(const NamedModel& model, const ModelFacts& facts)
{
    const auto number = [&](const char* key) { return facts.number(key) ? Json(*facts.number(key)) : Json(); };

    const std::string compared = facts.text("compared_with");
    return {{"name", model.name},
            {"file", model.file.string()},
            {"bundled", model.isBundled},
            {"arithmetic", facts.arithmetic},
            {"class_count", facts.classes.size()},
            {"height", facts.input.height},
            {"width", facts.input.width},
            {"binary_macs", facts.work.binary},
            {"int8_macs", facts.work.int8},
            {"float_macs", facts.multiplyAdds - facts.work.binary - facts.work.int8},
            {"bytes", facts.fileBytes},
            {"validation_accuracy", number("validation_accuracy")},
            {"compared_with", compared.empty() ? Json() : Json(compared)},
            {"compared_accuracy", number("compared_accuracy")}};
}

Cells asCells(const NamedModel& model, const ModelFacts& facts)
{
    const auto millions = [](std::int64_t count) { return static_cast<double>(count) / 1e6; };
    const std::optional<double> compared = facts.number("compared_accuracy");
    return {model.name,
            model.isBundled ? "bundled" : "yours",
            facts.arithmetic,
            std::to_string(facts.classes.size()),
            fmt::format("{} x {}", facts.input.width, facts.input.height),
            fmt::format("{:.1f} million", millions(facts.multiplyAdds)),
            fmt::format("{:.1f} MB", millions(facts.fileBytes)),
            percent(facts.number("validation_accuracy")),
            compared ? facts.text("compared_with") + ' ' + percent(compared) : "-"};
}

} // namespace

int modelList(const Options& options)
{
    Json objects = Json::array();
    std::vector<Cells> rows = {{"Model", "From", "Arithmetic", "Classes", "Input", "Multiply-adds", "File",
                                "Validation", "On the same photos"}};
    std::vector<Failure> failures;
    for (const NamedModel& model : namedModels()) {
        try {
            const ModelFacts facts = readModelFacts(model.file);
            objects.push_back(asJson(model, facts));
            rows.push_back(asCells(model, facts));
        } catch (const FileError& error) {
            report(failures.emplace_back(Failure{model.file, error.reason()}));
        }
    }
    if (options.format == Format::Json)
        print(jsonText({{"folder", userModelFolder().string()}, {"models", objects}, {"failed", jsonOf(failures)}}) +
              '\n');
    else if (options.format == Format::Csv)
        print(csvText(objects));
    else
        print(tableText(rows) + "\nYour own models are kept in " + printable(userModelFolder().string()) + '\n');
    return failures.empty() ? AllDone : SomeFailed;
}

} // namespace weedscope::commands

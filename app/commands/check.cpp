#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "app/jobs/check_job.h"

#include <nlohmann/json.hpp>

namespace weedscope::commands {

int check(const Options& options)
{
    using namespace console;
    std::optional<ui::Checked> checked;
    withProgress("Checking", [&](const Progress& progress) {
        checked = runCheck({options.engine,
                            options.model,
                            {options.paths.begin(), options.paths.end()},
                            options.engineOptions,
                            options.normalisation},
                           progress);
    });
    std::ranges::for_each(checked->failures, report);
    const Check& result = checked->check;
    const std::optional<Difference>& difference = result.difference;

    Json layers;
    std::vector<Cells> rows = {{"Layer", "Equal values", ""}};
    for (const Check::LayerCount& layer : result.layers) {
        const std::string state = result.stateOf(layer);
        layers.push_back({{"name", layer.name}, {"equal_values", layer.equalValues}, {"state", state}});
        rows.push_back({layer.name, std::to_string(layer.equalValues), state});
    }
    Json first;
    if (difference)
        first = {{"picture", difference->picture}, {"layer", difference->layer},
                 {"row", difference->y},           {"column", difference->x},
                 {"channel", difference->channel}, {"expected", difference->expected},
                 {"found", difference->found},     {"only_in_batch", difference->onlyInBatch}};
    if (options.format == Format::Json)
        print(jsonText({{"engine", options.engine},
                        {"name", result.device},
                        {"equal", !difference},
                        {"pictures", result.pictures},
                        {"layers", layers},
                        {"difference", first},
                        {"failed", jsonOf(checked->failures)}}) +
              '\n');
    else if (options.format == Format::Csv)
        print(csvText(layers));
    else
        print(tableText(rows) + '\n' + printable(result.verdict()) + '\n');
    if (difference && options.format != Format::Table)
        message(result.verdict());
    return difference || !checked->failures.empty() ? SomeFailed : AllDone;
}

} // namespace weedscope::commands

#include "storage/bench/bench_tables.h"

#include "engine/core/error.h"
#include "storage/bench/benches.h"

#include <algorithm>

namespace weedscope {
namespace {

using enum Column::Type;
using Value = Row::Value;

template <class T> Value orNothing(const std::optional<T>& value)
{
    return value ? Value(*value) : Value();
}

Value unlessZero(std::int64_t value)
{
    return value == 0 ? Value() : Value(value);
}

/// A table whose first columns say which measurement a row is of. Each gives `count` rows.
Table tableOf(const char* name, const Comparison& comparison, const std::vector<Column>& columns,
              const std::function<std::size_t(const Measurement&)>& count,
              std::function<std::vector<Value>(const Measurement&, std::size_t)> values)
{
    Table table{
        name,
        {{"engine"}, {"name"}, {"model"}, {"batch", Integer}, {"threads", Integer}, {"machine"}, {"bench", Integer}},
        0,
        {}};
    table.columns.insert(table.columns.end(), columns.begin(), columns.end());
    std::vector<const Measurement*> measurements;
    std::vector<std::size_t> firstRows;
    for (const Series& series : comparison) {
        for (const Measurement& each : series.rows) {
            measurements.push_back(&each);
            firstRows.push_back(table.rows);
            table.rows += count(each);
        }
    }
    table.row = [=, values = std::move(values)](std::size_t index) {
        const auto position = std::ranges::upper_bound(firstRows, index) - firstRows.begin() - 1;
        const Measurement& of = *measurements[position];
        Row row{{of.engine, of.device, of.model, of.batch, unlessZero(of.threads), of.machine, unlessZero(of.bench)}};
        std::ranges::move(values(of, index - firstRows[position]), std::back_inserter(row.values));
        return row;
    };
    return table;
}

std::vector<Value> figuresOf(const Measurement& row, std::size_t /*only*/)
{
    std::vector<Value> values;
    const auto add = [&](std::initializer_list<Value> more) { values.insert(values.end(), more); };
    const auto addEstimates = [&](std::initializer_list<std::optional<Estimate>> estimates) {
        for (const std::optional<Estimate>& each : estimates)
            add({each ? Value(each->value) : Value(), each ? orNothing(each->margin) : Value()});
    };
    addEstimates({row.msPerImage, row.p99Ms, row.imagesPerSecond, row.gops()});
    add({nameOf(row.timeOrigin), row.timeScope});
    addEstimates({row.power.watts, row.joulesPerImage(), row.gopsPerWatt()});
    add({orNothing(row.power.idleWatts), nameOf(row.power.origin), row.power.scope, row.power.meter, row.power.reason,
         orNothing(row.accuracy), unlessZero(row.judged), row.labels, orNothing(row.equalsReference)});
    for (const std::optional<double>& ms : row.stageMs)
        add({orNothing(ms)});
    add({orNothing(row.setupMs), orNothing(row.cyclesPerImage), unlessZero(row.samples),
         unlessZero(std::ssize(row.repeats)), orNothing(row.clockMhz), orNothing(row.celsius), orNothing(row.busyShare),
         row.driver, row.modelHash, row.system});
    return values;
}

} // namespace

Table benchTable(const Comparison& comparison)
{
    // clang-format off
    const std::vector<Column> columns = {
        {"ms_per_image", Real}, {"ms_per_image_margin", Real}, {"p99_ms", Real}, {"p99_ms_margin", Real},
        {"images_per_second", Real}, {"images_per_second_margin", Real}, {"gops", Real}, {"gops_margin", Real},
        {"time_origin"}, {"time_scope"},
        {"watts", Real}, {"watts_margin", Real}, {"joules_per_image", Real}, {"joules_per_image_margin", Real},
        {"gops_per_watt", Real}, {"gops_per_watt_margin", Real},
        {"idle_watts", Real}, {"power_origin"}, {"power_scope"}, {"power_meter"}, {"power_reason"},
        {"accuracy", Real}, {"judged", Integer}, {"labels"}, {"equals_reference", Flag},
        {"load_ms", Real}, {"decode_ms", Real}, {"resize_ms", Real}, {"transfer_ms", Real}, {"compute_ms", Real},
        {"setup_ms", Real}, {"cycles_per_image", Real},
        {"samples", Integer}, {"repeats", Integer}, {"clock_mhz", Real}, {"celsius", Real},
        {"busy_share", Real}, {"driver"}, {"model_hash"}, {"system"}};
    // clang-format on
    return tableOf("Bench", comparison, columns, [](const Measurement& /*row*/) { return 1; }, figuresOf);
}

Table layerTable(const Comparison& comparison)
{
    return tableOf(
        "Layers", comparison, {{"layer"}, {"ms_per_image", Real}, {"time_origin"}},
        [](const Measurement& row) { return row.layers.size(); },
        [](const Measurement& row, std::size_t i) -> std::vector<Value> {
            return {row.layers[i].name, row.layers[i].ms, nameOf(row.timeOrigin)};
        });
}

Table readingTable(const Comparison& comparison)
{
    return tableOf(
        "Readings", comparison,
        {{"unix_time", Real},
         {"idle", Flag},
         {"watts", Real},
         {"power_origin"},
         {"power_scope"},
         {"clock_mhz", Real},
         {"celsius", Real}},
        [](const Measurement& row) { return row.power.readings.size(); },
        [](const Measurement& row, std::size_t i) -> std::vector<Value> {
            const Reading& reading = row.power.readings[i];
            return {reading.time,    reading.time <= row.idle.end, orNothing(reading.watts),  nameOf(row.power.origin),
                    row.power.scope, orNothing(reading.clockMhz),  orNothing(reading.celsius)};
        });
}

Table sampleTable(const Project& project, const Comparison& comparison)
{
    return tableOf(
        "Samples", comparison, {{"repeat", Integer}, {"batch_ms", Real}, {"time_origin"}},
        [](const Measurement& row) { return row.samples; },
        [&project, id = std::string(), samples = Samples()](const Measurement& row,
                                                            std::size_t i) mutable -> std::vector<Value> {
            if (id != row.id) {
                samples = samplesOf(project, row);
                id = row.id;
            }
            for (int repeat = 0; repeat < std::ssize(samples); i -= samples[repeat++].size())
                if (i < samples[repeat].size())
                    return {repeat + 1, samples[repeat][i], nameOf(row.timeOrigin)};
            throw FileError(project.file(), "a bench in it has lost some of its samples");
        });
}

} // namespace weedscope

#include "storage/bench/benches.h"

#include "engine/core/error.h"
#include "engine/core/stopwatch.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <random>

namespace weedscope {
namespace {

using Json = nlohmann::ordered_json;
using sql::orNull;

/// Parents first.
constexpr std::array benchTables = {"benches", "measurements", "repeats", "powers"};

sql::Value marginOf(const std::optional<Estimate>& estimate)
{
    return estimate ? orNull(estimate->margin) : nullptr;
}

Json jsonOf(const std::optional<double>& value)
{
    return value ? Json(*value) : Json();
}

std::optional<double> numberIn(const Json& value)
{
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

std::string layersText(const std::vector<LayerTime>& layers)
{
    Json list = Json::array();
    for (const LayerTime& layer : layers)
        list.push_back({layer.name, layer.ms});
    return list.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Takes a row's columns one after another.
class Columns {
public:
    explicit Columns(const sql::Statement& row) : m_row(row) {}

    std::string text() { return m_row.text(m_next++); }
    Json json() { return Json::parse(text()); }
    std::int64_t integer() { return m_row.integer(m_next++); }

    std::optional<double> real()
    {
        const int column = m_next++;
        return m_row.isNull(column) ? std::nullopt : std::optional(m_row.real(column));
    }

    std::optional<Estimate> estimate()
    {
        const std::optional<double> value = real();
        const std::optional<double> margin = real();
        return value ? std::optional(Estimate{*value, margin}) : std::nullopt;
    }

private:
    const sql::Statement& m_row;
    int m_next = 0;
};

Measurement measurementIn(Columns row)
{
    Measurement read;
    read.bench = row.integer();
    read.machine = row.text();
    read.system = row.text();
    read.id = row.text();
    row.text();
    for (std::string* text : {&read.engine, &read.device, &read.driver, &read.model, &read.modelHash})
        *text = row.text();
    read.multiplyAdds = row.integer();
    read.batch = static_cast<int>(row.integer());
    read.threads = static_cast<int>(row.integer());
    read.timeOrigin = originNamed(row.text());
    read.timeScope = row.text();
    read.samples = row.integer();
    read.msPerImage = row.estimate().value_or(Estimate());
    read.p99Ms = row.estimate();
    read.imagesPerSecond = row.estimate();
    read.quantilesMs = row.json().get<std::vector<double>>();
    for (const Json& layer : row.json())
        read.layers.push_back({layer.at(0), layer.at(1)});
    for (std::optional<double>& ms : read.stageMs)
        ms = row.real();
    read.setupMs = row.real();
    read.cyclesPerImage = row.real();
    read.idle = {row.real().value_or(0), row.real().value_or(0)};
    read.clockMhz = row.real();
    read.celsius = row.real();
    read.busyShare = row.real();
    read.labels = row.text();
    read.judged = row.integer();
    read.accuracy = row.real();
    if (const std::optional<double> equal = row.real())
        read.equalsReference = *equal != 0;
    return read;
}

Power powerIn(Columns row)
{
    Power power{originNamed(row.text()), row.text(), row.text(), row.text(), row.estimate(), row.real()};
    for (const Json& reading : row.json())
        power.readings.push_back(
            {reading.at(0), numberIn(reading.at(1)), numberIn(reading.at(2)), numberIn(reading.at(3))});
    return power;
}

template <class Work> auto readingJson(const Project& project, Work work)
try {
    return work();
} catch (const Json::exception& error) {
    throw FileError(project.file(), std::string("a bench in it is damaged: ") + error.what());
}

void addDetails(const Project& project, Measurements& measurements)
{
    sql::Statement repeat =
        project.database().prepare("SELECT started, ended FROM repeats WHERE measurement = ? ORDER BY number");
    sql::Statement power = project.database().prepare(
        "SELECT origin, scope, meter, reason, watts, watts_margin, idle_watts, readings FROM powers "
        "WHERE measurement = ? ORDER BY added DESC LIMIT 1");
    for (Measurement& measurement : measurements) {
        for (repeat.with({measurement.id}); repeat.next();)
            measurement.repeats.push_back({repeat.real(0), repeat.real(1)});
        if (power.with({measurement.id}).next())
            measurement.power = powerIn(Columns(power));
    }
}

void keepLatest(Measurements& measurements)
{
    const auto keyOf = [](const Measurement& each) {
        return std::tuple(each.machine, each.engine, each.device, each.modelHash, each.batch, each.threads);
    };
    std::map<decltype(keyOf({})), std::string> latest;
    std::map<std::tuple<std::string, std::string, std::string>, const Measurement*> judged;
    for (const Measurement& each : measurements) {
        latest[keyOf(each)] = each.id;
        if (each.accuracy)
            judged[{each.machine, each.device, each.modelHash}] = &each;
    }
    // Accuracy does not depend on the batch, so timing again without labels does not take it away.
    for (Measurement& each : measurements)
        if (const Measurement* known = judged[{each.machine, each.device, each.modelHash}];
            known != nullptr && each.equalsReference != false)
            std::tie(each.labels, each.judged, each.accuracy) = std::tie(known->labels, known->judged, known->accuracy);
    std::erase_if(measurements, [&](const Measurement& each) { return latest[keyOf(each)] != each.id; });
}

Measurements read(const Project& project, const std::function<void(Measurements&)>& choose)
{
    Measurements measurements;
    readingJson(project, [&] {
        project.database().snapshot([&] {
            for (sql::Statement row = project.database().prepare(
                     "SELECT benches.rowid, machine, system, measurements.* FROM measurements "
                     "JOIN benches ON benches.id = bench ORDER BY started, benches.rowid, measurements.rowid");
                 row.next();)
                measurements.push_back(measurementIn(Columns(row)));
            choose(measurements);
            addDetails(project, measurements);
        });
    });
    return measurements;
}

std::int64_t countIn(const Project& project)
{
    return project.database().prepare("SELECT count(*) FROM main.measurements").runForInteger();
}

} // namespace

std::string randomId()
{
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::int64_t record(const Project& project, const std::string& benchId, const Measurement& measurement,
                    const Samples& samples)
{
    const sql::Database& database = project.database();
    const Measurement& m = measurement;
    std::int64_t number = 0;
    database.transaction([&] {
        database
            .prepare("INSERT OR IGNORE INTO benches VALUES (?, strftime('%Y-%m-%dT%H:%M:%SZ', ?, 'unixepoch'), ?, ?)")
            .run({benchId, m.idle.start, m.machine, m.system});
        number = database.prepare("SELECT rowid FROM benches WHERE id = ?").runForInteger({benchId});
        database
            .prepare("INSERT INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
                     "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
            // clang-format off
            .run({m.id, benchId, m.engine, m.device, m.driver, m.model, m.modelHash, m.multiplyAdds, m.batch, m.threads,
                  nameOf(m.timeOrigin), m.timeScope, m.samples, m.msPerImage.value, orNull(m.msPerImage.margin),
                  orNull(m.p99Ms, &Estimate::value), marginOf(m.p99Ms),
                  orNull(m.imagesPerSecond, &Estimate::value), marginOf(m.imagesPerSecond),
                  Json(m.quantilesMs).dump(), layersText(m.layers),
                  orNull(m.stageMs[Load]), orNull(m.stageMs[Decode]), orNull(m.stageMs[Resize]),
                  orNull(m.stageMs[Transfer]), orNull(m.stageMs[Compute]), orNull(m.setupMs),
                  orNull(m.cyclesPerImage),
                  m.idle.start, m.idle.end, orNull(m.clockMhz), orNull(m.celsius), orNull(m.busyShare),
                  m.labels, m.judged, orNull(m.accuracy), orNull(std::optional<double>(m.equalsReference))});
        // clang-format on
        sql::Statement repeat = database.prepare("INSERT INTO repeats VALUES (?, ?, ?, ?, ?)");
        for (int i = 0; i < std::ssize(samples); ++i)
            repeat.run({m.id, i + 1, m.repeats[i].start, m.repeats[i].end,
                        fmt::format("[{:.6f}]", fmt::join(samples[i], ","))});
        addPower(project, measurement, measurement.power);
    });
    return number;
}

std::vector<StoredBench> benchesOf(const Project& project)
{
    std::vector<StoredBench> benches;
    for (sql::Statement row =
             project.database().prepare("SELECT rowid, started, machine FROM benches ORDER BY started, rowid");
         row.next();)
        benches.push_back({row.integer(0), row.text(1), row.text(2)});
    return benches;
}

Measurements measurementsOf(const Project& project, std::int64_t bench)
{
    if (bench == 0)
        return read(project, keepLatest);
    return read(project, [&](Measurements& all) {
        std::erase_if(all, [bench](const Measurement& each) { return each.bench != bench; });
        if (all.empty())
            throw FileError(project.file(), fmt::format("it has no bench {}", bench));
    });
}

Measurements allMeasurementsOf(const Project& project)
{
    return read(project, [](Measurements& /*all*/) {});
}

Samples samplesOf(const Project& project, const Measurement& measurement)
{
    return readingJson(project, [&] {
        Samples samples;
        sql::Statement row =
            project.database().prepare("SELECT samples_ms FROM repeats WHERE measurement = ? ORDER BY number");
        for (row.with({measurement.id}); row.next();)
            samples.push_back(Json::parse(row.text(0)).get<std::vector<double>>());
        return samples;
    });
}

void addPower(const Project& project, const Measurement& measurement, const Power& power)
{
    Json readings = Json::array();
    for (const Reading& reading : power.readings)
        readings.push_back({reading.time, jsonOf(reading.watts), jsonOf(reading.clockMhz), jsonOf(reading.celsius)});
    // After the last one even where that came from a machine whose clock is ahead.
    project.database()
        .prepare("INSERT INTO powers SELECT ?1, max(?2, coalesce(max(added) + 0.001, 0)), ?, ?, ?, ?, ?, ?, ?, ? "
                 "FROM powers WHERE measurement = ?1")
        .run({measurement.id, unixSeconds(), nameOf(power.origin), power.scope, power.meter, power.reason,
              orNull(power.watts, &Estimate::value), marginOf(power.watts), orNull(power.idleWatts), readings.dump()});
}

void removeBench(const Project& project, std::int64_t number)
{
    project.database().prepare("DELETE FROM benches WHERE rowid = ?").run({number});
}

Merged mergeBenches(const Project& project, const std::filesystem::path& other)
{
    if (std::error_code absent; std::filesystem::equivalent(other, project.file(), absent))
        throw FileError(other, "this is the project itself");
    // Reading it brings it up to date, and proves that what it would bring can be read.
    const Project source(other);
    const std::int64_t offered = std::ssize(allMeasurementsOf(source));
    if (offered == 0)
        throw FileError(other, "this project has no bench results");
    const sql::Database& database = project.database();
    database.prepare("ATTACH ? AS other").run({source.file().string()});
    Merged merged;
    try {
        merged.edit = edit(project, [&] {
            const std::int64_t before = countIn(project);
            for (const char* table : benchTables)
                database.execute(
                    fmt::format("INSERT OR IGNORE INTO main.{0} SELECT * FROM other.{0} ORDER BY rowid", table)
                        .c_str());
            merged.added = countIn(project) - before;
        });
    } catch (...) {
        database.execute("DETACH other");
        throw;
    }
    database.execute("DETACH other");
    merged.known = offered - merged.added;
    return merged;
}

} // namespace weedscope

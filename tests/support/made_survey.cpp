#include "tests/support/made_survey.h"

#include "engine/imaging/tiles.h"
#include "tests/support/program.h"

#include <fmt/core.h>

namespace weedscope::test {

RunId MadeSurvey::addRun(const std::vector<Sighting>& sightings, int tileSide)
{
    const RunId run =
        startRun(project, {{"made", "cpu", tileSide}, "made", "0123", {"Lantana", "Parthenium", "Negative"}, {}, "CPU"},
                 {scratch.path("photos/")});
    Outcomes outcomes;
    for (const Sighting& each : sightings) {
        Result& result = outcomes.results.emplace_back();
        result.file = scratch.picture("photos/" + each.name, {60, 140, 50}, 128);
        result.facts = loadPhoto(result.file, Size{8, 8}).facts;
        result.facts.capture.time = each.time;
        if (each.place)
            result.facts.capture.position = LocalPlane(farm).positionOf(*each.place);
        for (const Box box : tileSide > 0 ? tilesOf(result.facts.size, tileSide) : std::vector{Box()})
            result.answers.push_back(
                {box, {0, 0, 0}, {result.answers.empty() ? each.label : Negative, each.confidence}});
    }
    record(project, run, outcomes);
    finishRun(project, run);
    reload();
    return run;
}

RecordRef MadeSurvey::ref(const std::string& name) const
{
    const auto photo =
        std::ranges::find_if(survey.photos(), [&](const SurveyPhoto& each) { return each.file.ends_with('/' + name); });
    return {static_cast<std::uint32_t>(photo - survey.photos().begin()), 0};
}

std::vector<std::string> MadeSurvey::namesOf(const Records& records) const
{
    std::vector<std::string> names(records.size());
    std::ranges::transform(records, names.begin(),
                           [this](RecordRef each) { return survey.photo(each).file.substr(survey.root().size()); });
    return names;
}

std::string boundaryText(Offset from, Offset to)
{
    const Position a = LocalPlane(farm).positionOf(from);
    const Position b = LocalPlane(farm).positionOf(to);
    return fmt::format(
        R"({{"type": "Polygon", "coordinates": [[[{0}, {1}], [{2}, {1}], [{2}, {3}], [{0}, {3}], [{0}, {1}]]]}})",
        a.longitude, a.latitude, b.longitude, b.latitude);
}

std::filesystem::path madeGeoTiff(const Scratch& scratch, Area area, std::array<int, 3> rgb)
{
    const auto text = [](double degrees) { return fmt::format("{}", degrees); };
    run({"-a_srs", "EPSG:4326", "-a_ullr", text(area.west), text(area.north), text(area.east), text(area.south),
         scratch.picture("plain.png", rgb), scratch.path("degrees.tif")},
        "gdal_translate");
    run({"-t_srs", "EPSG:32755", scratch.path("degrees.tif"), scratch.path("ortho.tif")}, "gdalwarp");
    return scratch.path("ortho.tif");
}

std::string trackText()
{
    std::string text =
        R"(<?xml version="1.0"?><gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>)";
    for (int minute = 0; minute <= 10; ++minute) {
        const Position at = LocalPlane(farm).positionOf({0, 60.0 * minute});
        text += fmt::format(R"(<trkpt lat="{}" lon="{}"><time>2026-02-28T23:{:02}:00Z</time></trkpt>)", at.latitude,
                            at.longitude, minute);
    }
    return text + "</trkseg></trk></gpx>";
}

} // namespace weedscope::test

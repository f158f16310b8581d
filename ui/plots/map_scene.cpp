#include "ui/plots/map_scene.h"

#include "engine/core/error.h"
#include "storage/gis/gis.h"
#include "storage/survey/summary.h"

#include <QLocale>

#include <array>
#include <cmath>

namespace weedscope::ui {
namespace {

constexpr QRgb unsureColour = 0xFF808080;

struct Words {
    Q_DECLARE_TR_FUNCTIONS(MapScene)
};

QString namesOf(const Survey& survey, const std::vector<SpeciesId>& species)
{
    QStringList names;
    for (const SpeciesId each : species)
        names << toQt(survey.nameOf(each));
    return names.isEmpty() ? Words::tr("all weeds") : QLocale().createSeparatedList(names);
}

void addMarks(const Survey& survey, const Records& records, MapScene& scene)
{
    std::vector<QRgb> colours(survey.species().size());
    for (SpeciesId species = 0; species < std::ssize(survey.species()); ++species)
        colours[species] = colourOf(survey, species).rgb();
    Records located;
    for (const RecordRef ref : records) {
        if (const std::optional<Patch> patch = survey.patch(ref)) {
            const Record& record = survey.record(ref);
            const bool unsure = survey.isUnsure(record);
            scene.marks.push_back({*patch, unsure ? unsureColour : colours[record.label()], unsure,
                                   unsure || survey.species()[record.label()].isWeed, ref});
            scene.extent.include(patch->centre);
            located.push_back(ref);
        }
    }
    const auto weeds = std::ranges::stable_partition(scene.marks, std::not_fn(&MapScene::Mark::weed));
    std::ranges::stable_partition(weeds, &MapScene::Mark::unsure);
    const Summary summary = summarise(survey, located);
    for (const SpeciesTotal& total : summary.species)
        if (total.records > 0)
            scene.legend.push_back({Words::tr("%2 (%L1)").arg(total.records).arg(toQt(survey.nameOf(total.species))),
                                    colours[total.species]});
    if (summary.unsure > 0)
        scene.legend.push_back({Words::tr("Unsure (%L1)").arg(summary.unsure), unsureColour, true});
    if (located.empty())
        scene.problem = Words::tr("None of these photos has a position. A GPX track can give them one.");
}

void addCells(const GroundGrid& grid, const std::function<int(std::size_t)>& kindOf, const Legend& kinds,
              MapScene& scene)
{
    scene.marks.clear();
    scene.legend = kinds;
    for (const Stretch& stretch : stretchesOf(grid, kindOf)) {
        if (stretch.kind >= 0) {
            scene.cells.emplace_back(stretch.area, kinds[stretch.kind].colour.rgb());
            scene.extent.include({stretch.area.south, stretch.area.west});
            scene.extent.include({stretch.area.north, stretch.area.east});
        }
    }
}

void addDensity(const Survey& survey, const Treatment& treatment, MapScene& scene)
{
    constexpr int steps = 4;
    const std::vector<SpeciesId>& species = treatment.plan.species;
    const QColor full = species.size() == 1 ? colourOf(survey, species[0]) : QColor(0xB2, 0x3A, 0x00);
    Legend kinds = {{Words::tr("None seen"), QColor(0xE4, 0xE4, 0xE4)}};
    for (int step = 1; step <= steps; ++step)
        kinds.push_back({Words::tr("up to %L1%").arg(100 * step / steps),
                         step < steps ? mixed(Qt::white, full, 0.1 + 0.3 * step) : full.darker(160)});
    const auto stepOf = [&](std::size_t at) {
        return treatment.cells[at].records == 0 ? -1
                                                : static_cast<int>(std::ceil(steps * treatment.cells[at].density()));
    };
    addCells(treatment.grid, stepOf, kinds, scene);
    const auto infested =
        static_cast<double>(std::ranges::count_if(treatment.cells, [](const Cell& cell) { return cell.weeds > 0; }));
    scene.title = Words::tr("Share of each cell's photos with %1; seen on %2")
                      .arg(species.empty() ? Words::tr("a weed") : namesOf(survey, species),
                           hectaresText(infested * treatment.grid.cellHectares()));
}

void addTreatment(const Survey& survey, const Treatment& treatment, MapScene& scene)
{
    const auto entry = [&](const QString& text, CellState state, QRgb colour) {
        return LegendEntry{text.arg(hectaresText(treatment.hectares(state))), colour};
    };
    const Legend kinds = {entry(Words::tr("Spray %1"), CellState::Spray, 0xD55E00),
                          entry(Words::tr("Unsure, to check %1"), CellState::Check, 0xF0E442),
                          entry(Words::tr("Clear %1"), CellState::Clear, 0x56B4E9),
                          entry(Words::tr("Unsurveyed %1"), CellState::Unsurveyed, 0xC4C4C4)};
    const auto kindOf = [&](std::size_t at) {
        const CellState state = treatment.cells[at].state;
        return state == CellState::OutsideField ? -1 : static_cast<int>(CellState::Spray) - static_cast<int>(state);
    };
    addCells(treatment.grid, kindOf, kinds, scene);
    scene.title = Words::tr("Spray %1 for %2")
                      .arg(hectaresText(treatment.hectares(CellState::Spray)), describe(survey, treatment.plan));
    if (treatment.outside > 0)
        scene.title += Words::tr(". Outside the boundary, and not counted: %L1").arg(treatment.outside);
}

} // namespace

MapGround loadGround(const MapSettings& settings)
{
    MapGround ground;
    if (!settings.boundary.empty())
        ground.boundary = gis().readBoundary(settings.boundary);
    if (!settings.backdrop.empty()) {
        const Backdrop backdrop = gis().readBackdrop(settings.backdrop);
        ground.backdrop = QImage(backdrop.rgba.data(), backdrop.width, backdrop.height, QImage::Format_RGBA8888)
                              .convertToFormat(QImage::Format_ARGB32_Premultiplied);
        ground.backdropArea = backdrop.area;
    }
    return ground;
}

std::vector<MapScene> mapScenes(const Survey& survey, const Filter& filter, const MapGround& ground,
                                const MapChoice& choice)
{
    const Records all = select(survey, choice.mode == MapMode::Species ? filter : Filter{filter.scope});
    const TreatmentPlan plan =
        choice.mode == MapMode::Density ? TreatmentPlan{choice.plan.cellMetres, 0, filter.species} : choice.plan;
    const auto isOn = [&](RecordRef ref, const std::string& day) {
        return day.empty() || survey.photo(ref).day() == day;
    };
    std::vector<MapScene> scenes;
    for (const std::string& day : choice.days.empty() ? std::vector<std::string>(1) : choice.days) {
        Records records;
        std::ranges::copy_if(all, std::back_inserter(records), [&](RecordRef ref) { return isOn(ref, day); });
        MapScene& scene = scenes.emplace_back();
        addMarks(survey, records, scene);
        try {
            if (choice.mode != MapMode::Species && !scene.marks.empty())
                (choice.mode == MapMode::Density ? addDensity : addTreatment)(
                    survey, treat(survey, records, ground.boundary, plan, gridFor(survey, all, ground.boundary, plan)),
                    scene);
        } catch (const Error& error) {
            scene.problem = Words::tr("No grid: %1.").arg(error.what());
        }
        if (!day.empty())
            scene.title = scene.title.isEmpty() ? toQt(day) : toQt(day) + ": " + scene.title;
    }
    return scenes;
}

QString describe(const Survey& survey, const TreatmentPlan& plan)
{
    return Words::tr("%3; cells of %L1 m, buffer %L2 m")
        .arg(plan.cellMetres)
        .arg(plan.bufferMetres)
        .arg(namesOf(survey, plan.species));
}

} // namespace weedscope::ui

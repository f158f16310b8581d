#include "storage/survey/treatment.h"

#include "engine/core/error.h"
#include "engine/imaging/tiles.h"
#include "storage/survey/cover.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weedscope {
namespace {

// Between the plants that a finder found, the ground has been seen too.
std::optional<Patch> groundSeenWith(const Survey& survey, RecordRef ref)
{
    const SurveyPhoto& photo = survey.photo(ref);
    return photo.position() && wasSearched(survey, photo) ? patchOf(*photo.position(), photo.facts, {})
                                                          : survey.patch(ref);
}

} // namespace

const char* nameOf(CellState state)
{
    constexpr std::array names = {"outside", "unsurveyed", "clear", "check", "spray"};
    return names.at(static_cast<std::size_t>(state));
}

double Treatment::hectares(CellState state) const
{
    return static_cast<double>(std::ranges::count(cells, state, &Cell::state)) * grid.cellHectares();
}

GroundGrid gridFor(const Survey& survey, std::span<const RecordRef> records, const Boundary& boundary,
                   const TreatmentPlan& plan)
{
    Area area = areaOf(boundary);
    if (!area.empty())
        return {area, plan.cellMetres};
    double reach = 0;
    for (const RecordRef ref : records) {
        if (const std::optional<Patch> patch = groundSeenWith(survey, ref)) {
            area.include(patch->centre);
            reach = std::max(reach, std::hypot(patch->halfWidth, patch->halfHeight));
        }
    }
    if (area.empty())
        throw Error("none of the photos has a position; a GPX track can give them one");
    // By whole cells, so that a change of buffer does not shift the grid; and by a half, so that no photo is on its
    // edge.
    const double margin = (std::ceil((reach + plan.bufferMetres) / plan.cellMetres) + 0.5) * plan.cellMetres;
    const LocalPlane plane(area.centre());
    const Offset corner = plane.offsetOf({area.north, area.east});
    area.include(plane.positionOf({corner.east + margin, corner.north + margin}));
    area.include(plane.positionOf({-corner.east - margin, -corner.north - margin}));
    return {area, plan.cellMetres};
}

Treatment treat(const Survey& survey, std::span<const RecordRef> records, const Boundary& boundary,
                const TreatmentPlan& plan, const GroundGrid& grid)
{
    std::vector<Cell> cells(grid.size());
    std::vector<bool> inField = boundary.empty() ? std::vector<bool>(grid.size(), true) : grid.cellsInside(boundary);
    const auto raise = [&](std::size_t cell, CellState state) {
        cells[cell].state = std::max(cells[cell].state, state);
    };
    std::optional<std::uint32_t> lastSearched;
    for (const RecordRef ref : records) {
        const std::optional<Patch> patch = survey.patch(ref);
        if (!patch)
            continue;
        const Record& record = survey.record(ref);
        const bool unsure = survey.isUnsure(record);
        const bool weed = !unsure && (plan.species.empty() ? survey.species()[record.label()].isWeed
                                                           : std::ranges::count(plan.species, record.label()) > 0);
        grid.forCellsNear(*patch, 0, [&](std::size_t cell) {
            ++cells[cell].records;
            cells[cell].weeds += weed ? 1 : 0;
            raise(cell, unsure ? CellState::Check : CellState::Clear);
        });
        if (wasSearched(survey, survey.photo(ref)) && std::exchange(lastSearched, ref.photo) != ref.photo)
            grid.forCellsNear(*groundSeenWith(survey, ref), 0,
                              [&](std::size_t cell) { raise(cell, CellState::Clear); });
        if (weed)
            grid.forCellsNear(*patch, plan.bufferMetres, [&](std::size_t cell) { raise(cell, CellState::Spray); });
        grid.forCellsNear({patch->centre}, 0, [&](std::size_t cell) {
            inField[cell] = inField[cell] || contains(boundary, patch->centre);
        });
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
        if (!inField[cell])
            cells[cell] = {CellState::OutsideField};
    const auto isOutside = [&](RecordRef ref) {
        const std::optional<Patch> patch = survey.patch(ref);
        bool inside = !patch;
        if (patch)
            grid.forCellsNear({patch->centre}, 0, [&](std::size_t cell) { inside = inside || inField[cell]; });
        return !inside;
    };
    return {plan, grid, std::move(cells), static_cast<std::size_t>(std::ranges::count_if(records, isOutside))};
}

Treatment treat(const Survey& survey, const Scope& scope, const Boundary& boundary, const TreatmentPlan& plan,
                const std::string& day)
{
    Records records = select(survey, {scope});
    const GroundGrid grid = gridFor(survey, records, boundary, plan);
    std::erase_if(records, [&](RecordRef ref) { return !day.empty() && survey.photo(ref).day() != day; });
    return treat(survey, records, boundary, plan, grid);
}

} // namespace weedscope

#include "ui/window/sidebar.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/plot_view.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

#include <set>

namespace weedscope::ui {
namespace {

QLayout* sideBySide(QWidget* first, QWidget* second)
{
    auto* layout = new QHBoxLayout;
    layout->addWidget(first);
    layout->addWidget(second);
    return layout;
}

std::string chosenText(const QComboBox* box)
{
    return box->currentData().toByteArray().toStdString();
}

} // namespace

Sidebar::Sidebar(Workspace& workspace)
    : m_workspace(workspace)
    , m_chart(new PlotView(workspace.session, tr("Species")))
    , m_thresholdText(plainLabel({}))
    , m_threshold(new QSlider(Qt::Horizontal))
    , m_text(new QLineEdit)
    , m_species(narrowCombo("species"))
    , m_state(narrowCombo("state", {tr("Any"), tr("Not reviewed"), tr("Unsure"), tr("Reviewed"), tr("Confirmed"),
                                    tr("Corrected"), tr("With a note")}))
    , m_least(new QSpinBox)
    , m_most(new QSpinBox)
    , m_folder(narrowCombo("folder"))
    , m_firstDay(narrowCombo("firstDay"))
    , m_lastDay(narrowCombo("lastDay"))
    , m_shownRun(narrowCombo("shownRun"))
    , m_comparedRun(narrowCombo("comparedRun"))
    , m_disagree(new QCheckBox(tr("Only where they disagree")))
    , m_description(plainLabel({}))
    , m_clear(new QPushButton(tr("Clear the filter")))
{
    auto* content = new QWidget;
    auto* form = new QFormLayout(content);
    form->setContentsMargins(8, 8, 4, 8);
    form->setVerticalSpacing(5);
    form->addRow(m_chart);
    addThreshold(*form);
    addFilters(*form);
    addRuns(*form);
    form->addRow(m_description);
    form->addRow(m_clear);
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(content->minimumSizeHint().width() + 16);

    m_chart->setObjectName("chart");
    m_chart->setContentsMargins(2, 2, 2, 2);
    m_chart->setCursor(Qt::PointingHandCursor);
    m_chart->setToolTip(tr("Click a species to see only it, with Ctrl for several."));
    connect(m_chart, &PlotView::clicked, this, [this](const QPointF& point, Qt::KeyboardModifiers modifiers) {
        const double row = (point.y() - m_chart->plotFrame().top()) / m_chart->plotFrame().height() *
                           static_cast<double>(m_plot.bars.size());
        if (row >= 0 && static_cast<std::size_t>(row) < m_plot.bars.size())
            toggleSpecies(m_plot.bars[static_cast<std::size_t>(row)].species, modifiers.testFlag(Qt::ControlModifier));
    });
    connect(m_chart, &PlotView::clicked, this, &Sidebar::chosen);
    connect(m_clear, &QPushButton::clicked, this, &Sidebar::chosen);
    connect(m_text, &QLineEdit::returnPressed, this, &Sidebar::chosen);
    for (QComboBox* box : findChildren<QComboBox*>())
        connect(box, &QComboBox::activated, this, [this, box] {
            // Not while the arrow keys step through it.
            if (!box->hasFocus() || box->view()->underMouse() || box->underMouse())
                Q_EMIT chosen();
        });
    m_description->setObjectName("filter");
    m_clear->setObjectName("clearFilter");
    connect(m_clear, &QPushButton::clicked, this, [this] { m_workspace.records.setFilter({}); });
    connect(&workspace.session, &Session::projectChanged, this, [this] { m_listedAt.reset(); });
    connect(&workspace.session, &Session::surveyChanged, this, &Sidebar::listPlaces);
    connect(&workspace.session, &Session::surveyChanged, this, &Sidebar::listRuns);
    connect(&workspace.records, &RecordsModel::refreshed, this, &Sidebar::showFilter);
}

void Sidebar::addThreshold(QFormLayout& form)
{
    m_threshold->setObjectName("threshold");
    m_threshold->setAccessibleName(tr("Confidence threshold"));
    m_threshold->setRange(0, 100);
    const auto store = [this] { m_workspace.session.setThreshold(m_threshold->value() / 100.0); };
    connect(m_threshold, &QSlider::sliderReleased, this, store);
    connect(m_threshold, &QSlider::valueChanged, this, [this, store](int value) {
        if (m_threshold->isSliderDown())
            m_workspace.session.previewThreshold(value / 100.0);
        else
            store();
    });
    form.addRow(m_thresholdText);
    form.addRow(m_threshold);
}

void Sidebar::addFilters(QFormLayout& form)
{
    const auto onChoice = [this](QComboBox* box, const std::function<void(Filter&)>& how) {
        connect(box, &QComboBox::activated, this, [this, how] { change(how); });
    };
    m_text->setObjectName("search");
    m_text->setPlaceholderText(tr("Find in names and notes"));
    m_text->setAccessibleName(m_text->placeholderText());
    m_text->setClearButtonEnabled(true);
    m_text->setAcceptDrops(false);
    connect(m_text, &QLineEdit::textChanged, this,
            [this] { change([this](Filter& filter) { filter.text = m_text->text().toStdString(); }); });
    onChoice(m_species, [this](Filter& filter) {
        filter.species.assign(m_species->currentIndex() > 0 ? 1 : 0, m_species->currentData().toInt());
    });
    onChoice(m_state, [this](Filter& filter) { filter.state = static_cast<ReviewState>(m_state->currentIndex()); });
    onChoice(m_folder, [this](Filter& filter) { filter.scope.folder = chosenText(m_folder); });
    onChoice(m_firstDay, [this](Filter& filter) { filter.scope.firstDay = chosenText(m_firstDay); });
    onChoice(m_lastDay, [this](Filter& filter) { filter.scope.lastDay = chosenText(m_lastDay); });
    for (const auto& [box, bound] : {std::pair(m_least, &Filter::leastConfidence), {m_most, &Filter::mostConfidence}}) {
        box->setRange(0, 100);
        box->setSuffix(tr("%"));
        box->setKeyboardTracking(false);
        box->setAccessibleName(box == m_least ? tr("Least confidence") : tr("Most confidence"));
        connect(box, &QSpinBox::valueChanged, this,
                [this, member = bound](int value) { change([=](Filter& filter) { filter.*member = value / 100.0; }); });
    }
    form.addRow(headingLabel(tr("Filter"), 1));
    form.addRow(m_text);
    form.addRow(tr("Species"), m_species);
    form.addRow(tr("State"), m_state);
    form.addRow(tr("Confidence"), sideBySide(m_least, m_most));
    form.addRow(tr("Folder"), m_folder);
    form.addRow(tr("From"), m_firstDay);
    form.addRow(tr("Until"), m_lastDay);
}

void Sidebar::addRuns(QFormLayout& form)
{
    for (QComboBox* box : {m_shownRun, m_comparedRun})
        connect(box, &QComboBox::activated, this, [this] {
            m_workspace.session.showRuns(
                {m_shownRun->currentData().toLongLong(), m_comparedRun->currentData().toLongLong()});
        });
    m_disagree->setObjectName("disagree");
    connect(m_disagree, &QCheckBox::clicked, this,
            [this](bool only) { change([only](Filter& filter) { filter.runsDisagree = only; }); });
    form.addRow(tr("Run"), m_shownRun);
    form.addRow(tr("Compare with"), m_comparedRun);
    form.addRow(m_disagree);
}

void Sidebar::focusSearch()
{
    m_text->setFocus();
    m_text->selectAll();
}

void Sidebar::change(const std::function<void(Filter&)>& how)
{
    Filter filter = m_workspace.records.filter();
    how(filter);
    m_workspace.records.setFilter(filter);
}

void Sidebar::toggleSpecies(SpeciesId species, bool keepOthers)
{
    change([=](Filter& filter) {
        const bool showedUnsure = filter.state == ReviewState::Unsure;
        if (showedUnsure)
            filter.state = ReviewState::Any;
        if (species == noSpecies) {
            filter.species.clear();
            filter.state = showedUnsure ? ReviewState::Any : ReviewState::Unsure;
        } else if (!keepOthers && filter.species != std::vector{species}) {
            filter.species = {species};
        } else if (std::erase(filter.species, species) == 0) {
            filter.species.push_back(species);
        }
    });
}

void Sidebar::listPlaces()
{
    const Survey& survey = m_workspace.survey();
    if (std::exchange(m_listedAt, survey.photoChanges()) == survey.photoChanges())
        return;
    const Scope& scope = m_workspace.records.filter().scope;
    const std::size_t rootLength = survey.root().size();
    std::set<std::string_view> folders;
    std::set<std::string_view> days;
    const SurveyPhoto* last = nullptr;
    for (const SurveyPhoto& photo : survey.photos()) {
        if (photo.records.empty() ||
            (last != nullptr && last->folder() == photo.folder() && last->day() == photo.day()))
            continue;
        last = &photo;
        days.insert(photo.day());
        for (std::string_view folder = photo.folder(); folder.size() > rootLength && folders.insert(folder).second;)
            folder = folder.substr(0, folder.rfind('/', folder.size() - 2) + 1);
    }
    days.erase("");
    const auto list = [](QComboBox* box, const std::set<std::string_view>& values, std::size_t hidden,
                         const std::string& current) {
        Choices choices = {{tr("Any"), QByteArray()}};
        for (const std::string_view value : values)
            choices.emplace_back(toQt(value.substr(hidden)), QByteArray::fromStdString(std::string(value)));
        setChoices(*box, choices, QByteArray::fromStdString(current));
        box->setEnabled(!values.empty());
    };
    list(m_folder, folders, rootLength, scope.folder);
    list(m_firstDay, days, 0, scope.firstDay);
    list(m_lastDay, days, 0, scope.lastDay);
}

void Sidebar::listRuns()
{
    const Survey& survey = m_workspace.survey();
    Choices runs = {{tr("Latest"), qint64{0}}};
    for (const StoredRun& run : survey.runs())
        runs.emplace_back(nameOf(run), qint64{run.id});
    setChoices(*m_shownRun, runs, qint64{survey.runPair().shown});
    runs[0].first = tr("None");
    setChoices(*m_comparedRun, runs, qint64{survey.runPair().compared});
    for (QComboBox* box : {m_shownRun, m_comparedRun})
        box->setEnabled(survey.runs().size() > 1);
}

void Sidebar::showChart()
{
    constexpr std::size_t mostBars = 14;
    const Survey& survey = m_workspace.survey();
    Filter others = m_workspace.records.filter();
    const std::vector<SpeciesId> chosen = std::exchange(others.species, {});
    Summary summary = summarise(survey, select(survey, others));
    m_thresholdText->setText(tr("Unsure below %2: %L1").arg(summary.unsure).arg(confidenceText(survey.threshold())));

    Choices names = {{chosen.size() > 1 ? tr("Several") : tr("Any"), noSpecies}};
    for (const SpeciesTotal& total : summary.species)
        names.emplace_back(toQt(survey.nameOf(total.species)), total.species);
    setChoices(*m_species, names, chosen.size() == 1 ? chosen[0] : noSpecies);

    const bool crowded = summary.species.size() > mostBars;
    if (crowded) {
        std::ranges::stable_sort(summary.species, std::greater(), &SpeciesTotal::records);
        summary.species.resize(mostBars);
    }
    m_plot = {survey, summary};
    m_plot.numbered = !crowded;
    for (SpeciesPlot::Bar& bar : m_plot.bars)
        bar.chosen = bar.species == noSpecies ? others.state == ReviewState::Unsure
                                              : std::ranges::count(chosen, bar.species) > 0;
    m_chart->setPlot(m_plot, m_plot.printSize());
    m_chart->setFixedHeight(static_cast<int>(m_plot.bars.size()) * (fontMetrics().height() + 6) + 4);
}

void Sidebar::showFilter()
{
    const Survey& survey = m_workspace.survey();
    const Filter& filter = m_workspace.records.filter();
    const std::array blockers = {QSignalBlocker(m_threshold), QSignalBlocker(m_text), QSignalBlocker(m_least),
                                 QSignalBlocker(m_most)};
    m_threshold->setValue(qRound(100 * survey.threshold()));
    // Only changed values, since setting one discards what is being typed.
    if (m_text->text() != toQt(filter.text))
        m_text->setText(toQt(filter.text));
    for (const auto& [box, share] : {std::pair(m_least, filter.leastConfidence), {m_most, filter.mostConfidence}})
        if (box->value() != qRound(100 * share))
            box->setValue(qRound(100 * share));
    m_state->setCurrentIndex(static_cast<int>(filter.state));
    for (const auto& [box, value] : {std::pair(m_folder, filter.scope.folder),
                                     {m_firstDay, filter.scope.firstDay},
                                     {m_lastDay, filter.scope.lastDay}})
        box->setCurrentIndex(std::max(0, box->findData(QByteArray::fromStdString(value))));
    m_disagree->setChecked(filter.runsDisagree);
    m_disagree->setVisible(survey.runPair().compared != 0);
    m_description->setText(tr("Showing only: %1").arg(toQt(describe(survey, filter))));
    m_description->setVisible(filter.cells || filter.scope.area);
    m_clear->setEnabled(filter != Filter());
    showChart();
}

} // namespace weedscope::ui

#include "ui/review/review_page.h"

#include "storage/survey/summary.h"
#include "ui/review/loupe.h"
#include "ui/review/photo_grid.h"
#include "ui/review/photo_panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QCompleter>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

namespace weedscope::ui {

ReviewPage::ReviewPage(Workspace& workspace, QMenu& reviewMenu, QMenu& viewMenu)
    : m_workspace(workspace)
    , m_grid(new PhotoGrid(workspace.records))
    , m_counts(headingLabel({}, 1))
    , m_species(new QMenu(tr("Re&label as"), this))
{
    auto* order = new QComboBox;
    order->setObjectName("order");
    order->setAccessibleName(tr("Order"));
    order->addItems({tr("Least sure first"), tr("Surest first"), tr("By species"), tr("By folder and name"),
                     tr("By date"), tr("By review state"), tr("Disagreements first")});
    connect(order, &QComboBox::activated, this,
            [this](int row) { m_workspace.records.setOrder(static_cast<Order>(row)); });
    m_counts->setObjectName("counts");
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_counts, 1);
    heading->addWidget(order);

    auto* left = new QWidget;
    auto* layout = new QVBoxLayout(left);
    layout->setContentsMargins(8, 8, 4, 8);
    layout->addLayout(heading);
    layout->addWidget(m_grid, 1);
    layout->addWidget(addReviewActions(reviewMenu));
    auto* panel = new PhotoPanel(workspace);
    addWidget(left);
    addWidget(panel);
    setObjectName("reviewColumns");
    setChildrenCollapsible(false);
    setStretchFactor(0, 3);
    setStretchFactor(1, 2);
    setSizes({680, 380});
    setFocusProxy(m_grid);

    const auto enlarge = [this] { setSizes({sizes()[1], sizes()[0]}); };
    connect(m_grid, &PhotoGrid::doubleClicked, this, enlarge);
    viewMenu.addActions(panel->viewActions());
    addActions(panel->viewActions());
    addAction(viewMenu.addAction(tr("&Larger or smaller loupe"), Qt::Key_F, this, enlarge));
    // On the page and not the window, so that typing in a filter reviews nothing.
    for (QAction* action : actions())
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);

    const auto showCurrent = [this, panel] {
        panel->showRecord(m_grid->current());
        showCounts();
    };
    connect(m_grid, &PhotoGrid::focusMoved, this, showCurrent);
    connect(&workspace.records, &RecordsModel::refreshed, this, showCurrent);
    connect(&workspace.session, &Session::surveyChanged, this, &ReviewPage::listSpecies);
    connect(&workspace.session, &Session::recordsTouched, m_grid, &PhotoGrid::show);
    connect(&panel->loupe(), &Loupe::tilePicked, this, [this](RecordRef tile) {
        if (m_grid->current() != tile && !m_grid->show({tile}))
            Q_EMIT m_workspace.session.noted(tr("The filter hides that tile."));
    });
    showCounts();
}

std::filesystem::path ReviewPage::currentPhoto() const
{
    const std::optional<RecordRef> ref = m_grid->current();
    return ref && m_workspace.survey().has(*ref) ? m_workspace.survey().photo(*ref).file : "";
}

QWidget* ReviewPage::addReviewActions(QMenu& menu)
{
    const auto add = [&](const QString& text, const char* name, const QList<QKeySequence>& keys,
                         const std::function<void()>& work) {
        QAction* action = m_actions.emplace_back(menu.addAction(text, this, work));
        action->setObjectName(name);
        action->setShortcuts(keys);
        // A key that is held down must not review photos unseen.
        action->setAutoRepeat(false);
        addAction(action);
        return action;
    };
    QAction* confirm = add(tr("&Confirm"), "confirm", {Qt::Key_Return, Qt::Key_Enter},
                           [this] { review(tr("confirm"), {true}, true); });
    m_actions << menu.addMenu(m_species);
    QAction* other = add(tr("&Other species…"), "otherSpecies", {Qt::Key_L}, [this] { askForSpecies(); });
    QAction* note = add(tr("&Note…"), "note", {Qt::Key_N}, [this] { askForNote(); });
    add(tr("&Take the review back"), "clear", {Qt::Key_Backspace, Qt::Key_Delete},
        [this] { review(tr("take back the review"), {false, ""}, false); });
    menu.addSeparator();
    add(tr("&Remove from the project"), "remove", {tr("Shift+Del")}, [this] { removeSelected(); });

    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins({});
    auto* species = new QPushButton(tr("Relabel (1–9)"));
    species->setMenu(m_species);
    for (QPushButton* button : {buttonFor(confirm), species, buttonFor(other), buttonFor(note)}) {
        if (button != species)
            button->setText(tr("%1 (%2)").arg(button->text(), button->toolTip().replace("Return", tr("Enter"))));
        button->setFocusPolicy(Qt::NoFocus);
        layout->addWidget(button);
    }
    return bar;
}

void ReviewPage::listSpecies()
{
    const Survey& survey = m_workspace.survey();
    const std::vector<SpeciesId> listed = listedSpecies(survey);
    QStringList entries;
    for (const SpeciesId species : listed)
        entries << toQt(survey.nameOf(species)) + colourOf(survey, species).name();
    if (std::exchange(m_listed, entries) == entries)
        return;
    for (QAction* old : m_species->actions()) {
        m_species->removeAction(old);
        removeAction(old);
        old->deleteLater();
    }
    for (int key = Qt::Key_1; const SpeciesId species : listed) {
        const std::string name = survey.nameOf(species);
        QAction* action =
            m_species->addAction(swatchOf(survey, species), menuText(name), this, [this, name] { relabel(name); });
        if (key <= Qt::Key_9)
            action->setShortcut(key++);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setAutoRepeat(false);
        addAction(action);
    }
}

void ReviewPage::showCounts()
{
    const Records& records = m_workspace.records.records();
    const int selected = m_grid->selectedCount();
    const bool hasTiles = std::ranges::any_of(m_workspace.survey().runs(), [](const StoredRun& stored) {
        return stored.run.choice.tileSide > 0 || !stored.run.choice.finder.empty();
    });
    QString text =
        hasTiles ? tr("%L1 shown").arg(records.size()) : tr("%Ln photo(s)", nullptr, static_cast<int>(records.size()));
    m_counts->setText(selected > 1 ? tr("%2, %L1 selected").arg(selected).arg(text) : text);
    for (QAction* action : m_actions)
        action->setEnabled(selected > 0);
}

void ReviewPage::showRecords(const Records& records)
{
    if (!m_grid->show(records)) {
        m_workspace.records.setFilter({});
        m_grid->show(records);
    }
}

void ReviewPage::selectAll()
{
    m_grid->selectAll();
}

void ReviewPage::review(const QString& title, const Verdict& verdict, bool advance)
{
    const Records records = m_grid->selected();
    const std::optional<RecordRef> next = m_grid->next();
    if (records.empty() ||
        !m_workspace.session.apply(
            title,
            [&](const Project& project) { return weedscope::review(project, m_workspace.survey(), records, verdict); },
            records))
        return;
    m_grid->show(advance && next ? Records{*next} : records);
    Q_EMIT m_workspace.session.noted(tr("Saved: %2 (%L1).").arg(records.size()).arg(title));
}

void ReviewPage::relabel(const std::string& species)
{
    review(tr("label as %1").arg(toQt(species)), {false, species}, true);
}

void ReviewPage::askForSpecies()
{
    QStringList names = {""};
    for (const SpeciesId species : listedSpecies(m_workspace.survey()))
        names << toQt(m_workspace.survey().nameOf(species));
    const Records records = m_grid->selected();
    // Not completed as it is typed: a new "Park" would become "Parkinsonia".
    QInputDialog dialog(this);
    dialog.setWindowTitle(tr("Relabel"));
    dialog.setLabelText(tr("Choose a species, or type a new one:"));
    dialog.setComboBoxEditable(true);
    dialog.setComboBoxItems(names);
    dialog.findChild<QComboBox*>()->completer()->setCompletionMode(QCompleter::PopupCompletion);
    if (dialog.exec() == QDialog::Accepted && !dialog.textValue().trimmed().isEmpty() && m_grid->show(records))
        relabel(dialog.textValue().trimmed().toStdString());
}

void ReviewPage::askForNote()
{
    const Records records = m_grid->selected();
    const auto noteOf = [this](RecordRef ref) { return m_workspace.survey().record(ref).note; };
    const bool shared = std::ranges::all_of(records, [&](RecordRef ref) { return noteOf(ref) == noteOf(records[0]); });
    bool accepted = false;
    const QString note = QInputDialog::getText(
        this, tr("Note"), shared ? tr("Note:") : tr("These have different notes. Replace them all with:"),
        QLineEdit::Normal, shared ? toQt(noteOf(records[0])) : QString(), &accepted);
    if (accepted && m_grid->show(records))
        review(tr("write a note"), {false, {}, note.toStdString()}, false);
}

void ReviewPage::removeSelected()
{
    const Records records = m_grid->selected();
    if (m_workspace.session.apply(
            tr("remove photos"), [&](const Project& project) { return remove(project, m_workspace.survey(), records); },
            records))
        Q_EMIT m_workspace.session.noted(tr("Removed from the project. The files stay, and Undo brings them back."));
}

} // namespace weedscope::ui

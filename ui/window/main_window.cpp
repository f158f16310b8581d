#include "ui/window/main_window.h"

#include "storage/bench/benches.h"
#include "storage/survey/cover.h"
#include "ui/compare/compare_page.h"
#include "ui/dialogs/boards_dialog.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/species_dialog.h"
#include "ui/evaluate/evaluate_page.h"
#include "ui/finder/look_chooser.h"
#include "ui/live/live_page.h"
#include "ui/live/source_actions.h"
#include "ui/map/map_page.h"
#include "ui/review/review_page.h"
#include "ui/session/model_list.h"
#include "ui/session/paths.h"
#include "ui/train/train_page.h"
#include "ui/window/application.h"
#include "ui/window/file_actions.h"
#include "ui/window/notices.h"
#include "ui/window/run_chooser.h"
#include "ui/window/sidebar.h"
#include "ui/window/status_bar.h"
#include "ui/window/welcome_page.h"

#include <QActionGroup>
#include <QApplication>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStyle>
#include <QTabWidget>
#include <QToolBar>
#include <QVBoxLayout>

namespace weedscope::ui {
namespace {

enum Tab : std::uint8_t { ReviewTab, EvaluateTab, MapTab, CompareTab, LiveTab, TrainTab };

} // namespace

MainWindow::MainWindow(Workspace& workspace, QSettings& settings)
    : m_workspace(workspace)
    , m_settings(settings)
    , m_models(new ModelList(settings, this))
    , m_chooser(new RunChooser(*m_models, workspace.engines, settings))
    , m_pages(new QStackedWidget)
    , m_tabs(new QTabWidget)
    , m_notices(new Notices(workspace))
{
    workspace.boards.keepIn(settings);
    m_files = new FileActions(workspace, settings, *m_chooser, *menuBar()->addMenu(tr("&File")), this);
    QMenu& edit = *menuBar()->addMenu(tr("&Edit"));
    QMenu& view = *menuBar()->addMenu(tr("&View"));
    addUndo(edit);
    auto* compare = new QAction(style()->standardIcon(QStyle::SP_ComputerIcon), tr("Compare devices"), this);
    compare->setObjectName("compareDevices");
    connect(compare, &QAction::triggered, this, [this] { turnTo(CompareTab); });
    auto* live = new QAction(style()->standardIcon(QStyle::SP_DesktopIcon), tr("Watch live"), this);
    connect(live, &QAction::triggered, this, [this] { turnTo(LiveTab); });
    auto* train = new QAction(style()->standardIcon(QStyle::SP_FileDialogContentsView), tr("Train a model"), this);
    connect(train, &QAction::triggered, this, [this] { turnTo(TrainTab); });
    m_pages->addWidget(
        new WelcomePage({m_files->addFolder, m_files->addPhotos, m_files->openProject, live, compare, train}));
    m_pages->addWidget(makeSurveyPages(edit, view, *menuBar()->addMenu(tr("&Review"))));
    addThemes(view);
    addRunActions(*menuBar()->addMenu(tr("R&un")));
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About weedscope"), this, &MainWindow::showAbout);
    addToolbar();
    setStatusBar(new StatusBar(workspace));
    statusBar()->addPermanentWidget(m_live->indicator());
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notices);
    layout->addWidget(m_pages, 1);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);

    resize(QSize(1360, 820).boundedTo(screen()->availableSize() - QSize(8, 36)));
    restoreGeometry(settings.value("geometry").toByteArray());
    for (QSplitter* splitter : findChildren<QSplitter*>())
        if (!splitter->objectName().isEmpty())
            splitter->restoreState(settings.value(splitter->objectName()).toByteArray());

    connect(m_files->exportSurvey, &QAction::triggered, this,
            [this] { askToExport(m_settings.value("export").toString()); });
    connect(m_notices, &Notices::relinkWanted, m_files, &FileActions::askToRelink);
    connect(m_notices, &Notices::tilesWanted, this,
            [this](const Paths& photos) { m_workspace.runner.classifyOnly(photos, m_chooser->tiledChoice()); });
    connect(&workspace.session, &Session::surveyChanged, this, &MainWindow::showState);
    connect(&workspace.session, &Session::projectChanged, this, &MainWindow::showFirstPage);
    connect(&workspace.runner.lane(), &Lane::busyChanged, this, &MainWindow::showState);
    showState();
}

QWidget* MainWindow::makeSurveyPages(QMenu& editMenu, QMenu& viewMenu, QMenu& reviewMenu)
{
    QTabWidget* tabs = m_tabs;
    tabs->setDocumentMode(true);
    const QStringList titles = {tr("Review"), tr("Evaluate"), tr("Map"), tr("Compare"), tr("Live"), tr("Train")};
    for (int index = 0; index < titles.size(); ++index)
        viewMenu.addAction(titles[index], Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index), this,
                           [=, this] { turnTo(index); });
    viewMenu.addSeparator();

    auto* review = new ReviewPage(m_workspace, reviewMenu, viewMenu);
    m_chooser->look().sample = [review] { return review->currentPhoto(); };
    auto* evaluate = new EvaluatePage(m_workspace, m_files->importLabels);
    m_map = new MapPage(m_workspace, m_files->importLayers);
    tabs->addTab(review, titles[0]);
    tabs->addTab(evaluate, titles[1]);
    tabs->addTab(m_map, titles[2]);
    tabs->addTab(new ComparePage(m_workspace, *m_models, m_settings), titles[3]);
    m_live = new LivePage(m_workspace, m_settings, [this] { return m_chooser->choice(); });
    tabs->addTab(m_live, titles[LiveTab]);
    auto* train = new TrainPage(m_workspace.session, *m_models, m_settings);
    tabs->addTab(train, titles[TrainTab]);
    connect(train, &TrainPage::useWanted, this, [this](const QString& model) {
        m_chooser->chooseModel(model);
        Q_EMIT m_workspace.session.noted(
            tr("The next run uses %1: add photos, or press Classify again.").arg(toText(m_chooser->choice().model)));
    });
    connect(
        tabs, &QTabWidget::tabBarClicked, this,
        [this](int index) {
            if (index >= 0)
                turnTo(index);
        },
        Qt::QueuedConnection);
    connect(evaluate, &EvaluatePage::photosWanted, this, [this] { turnTo(ReviewTab); });
    connect(m_map, &MapPage::areaSelected, review, &ReviewPage::selectAll);
    connect(m_map, &MapPage::exportWanted, this, [this] { askToExport("treatment"); });
    connect(m_map, &MapPage::photosWanted, this, [=, this](const Records& records) {
        turnTo(ReviewTab);
        if (!records.empty())
            review->showRecords(records);
    });

    auto* sidebar = new Sidebar(m_workspace);
    // The filter has no bearing on the later pages, which need the room.
    connect(tabs, &QTabWidget::currentChanged, this, [this, sidebar](int index) {
        sidebar->setVisible(index < CompareTab);
        // The Live page has its own way to look.
        m_chooser->look().setVisible(index != LiveTab);
        showState();
    });
    // After a choice with the mouse, the next key is meant for the photos.
    connect(sidebar, &Sidebar::chosen, this, [tabs] { tabs->currentWidget()->setFocus(); });
    editMenu.addAction(tr("Select &all"), QKeySequence::SelectAll, review, &ReviewPage::selectAll);
    editMenu.addAction(tr("&Find"), QKeySequence::Find, sidebar, &Sidebar::focusSearch);
    editMenu.addAction(tr("&Clear the filter"), tr("Ctrl+L"), this, [this] { m_workspace.records.setFilter({}); });
    editMenu.addSeparator();
    m_species = editMenu.addAction(tr("&Species…"), this, [this] { editSpecies(m_workspace.session, this); });

    auto* columns = new QSplitter;
    columns->setObjectName("columns");
    columns->addWidget(sidebar);
    columns->addWidget(tabs);
    columns->setChildrenCollapsible(false);
    columns->setStretchFactor(1, 1);
    columns->setSizes({280, 1080});

    return columns;
}

void MainWindow::turnTo(int tab)
{
    m_tabs->setCurrentIndex(tab);
    m_tabs->currentWidget()->setFocus();
}

void MainWindow::showFirstPage()
{
    const Project* project = m_workspace.session.project();
    m_workspace.session.attempt([&] {
        if (project != nullptr && m_workspace.survey().runs().empty() && !benchesOf(*project).empty())
            turnTo(CompareTab);
    });
}

void MainWindow::addUndo(QMenu& menu)
{
    QAction* undo = m_workspace.session.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = m_workspace.session.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    menu.addActions({undo, redo});
    menu.addSeparator();
    for (QAction* action : {undo, redo})
        connect(action, &QAction::triggered, this, [this, isUndo = action == undo] {
            const QUndoStack& stack = m_workspace.session.undoStack();
            Q_EMIT m_workspace.session.noted(
                (isUndo ? tr("Undone: %1.").arg(stack.redoText()) : tr("Redone: %1.").arg(stack.undoText()))
                    .replace("&&", "&"));
        });
}

void MainWindow::addRunActions(QMenu& menu)
{
    Runner* runner = &m_workspace.runner;
    m_classify = menu.addAction(style()->standardIcon(QStyle::SP_BrowserReload), tr("&Classify again"), tr("F5"), this,
                                &MainWindow::classifyAgain);
    m_classify->setToolTip(
        tr("Name the project's photos with the chosen model, engine and way to look. Reviews stay. (F5)"));
    m_continue = menu.addAction(style()->standardIcon(QStyle::SP_MediaPlay), tr("C&ontinue"), tr("F6"), this,
                                [this, runner] { runner->continueRun(m_chooser->choice().engine); });
    m_continue->setToolTip(tr("Finish the run that stopped early (F6)"));
    m_cancel = menu.addAction(tr("C&ancel"), QKeySequence::Cancel, runner, &Runner::cancel);
    menu.addSeparator();
    menu.addAction(tr("Add &board…"), this, [this] { BoardsDialog(m_workspace.boards, this).exec(); })
        ->setObjectName("editBoards");
    menu.addAction(tr("Start a &simulated board"), &m_workspace.boards, &Boards::startSimulated)
        ->setObjectName("startSimulatedBoard");
    m_classify->setObjectName("classify");
    m_continue->setObjectName("continue");
    m_cancel->setObjectName("cancel");
}

void MainWindow::addThemes(QMenu& menu)
{
    menu.addSeparator();
    QMenu* themes = menu.addMenu(tr("&Theme"));
    auto* group = new QActionGroup(this);
    const QString stored = m_settings.value("theme", "desktop").toString();
    for (const auto& [text, name] :
         {std::pair(tr("As the d&esktop"), "desktop"), {tr("&Light"), "light"}, {tr("&Dark"), "dark"}}) {
        QAction* action = group->addAction(themes->addAction(text, this, [this, theme = name] {
            setTheme(theme);
            m_settings.setValue("theme", theme);
        }));
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(stored == name);
    }
    setTheme(stored);
}

void MainWindow::addToolbar()
{
    QToolBar* tools = addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->addActions({m_files->addFolder, m_files->addPhotos});
    tools->addSeparator();
    tools->addWidget(m_chooser);
    tools->addActions({m_classify, m_continue});
    tools->addSeparator();
    tools->addAction(m_files->exportSurvey);
}

void MainWindow::classifyAgain()
{
    const RunChoice choice = m_chooser->choice();
    QMessageBox::StandardButton keepTiles = QMessageBox::No;
    const Survey& survey = m_workspace.survey();
    if (choice.tileSide == 0 && choice.finder.empty() &&
        std::ranges::any_of(survey.photos(), [&](const SurveyPhoto& photo) { return wasCut(survey, photo); }))
        keepTiles = QMessageBox::question(
            this, tr("Classify again"),
            tr("Some photos are cut into tiles or plants. Keep those, and the reviews of them in view?"),
            QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, QMessageBox::Yes);
    if (keepTiles != QMessageBox::Cancel)
        m_workspace.runner.classifyAll(choice, keepTiles == QMessageBox::Yes);
}

void MainWindow::showAbout()
{
    QMessageBox::about(
        this, tr("About weedscope"),
        tr("weedscope %1 names the weeds in field photos. It is free software, under the GPL, version 3 or later.\n\n"
           "The deepweeds model learnt from the DeepWeeds photos, collected and labelled by Alex Olsen and colleagues "
           "at James Cook University (CC BY 4.0).")
            .arg(QApplication::applicationVersion()));
}

void MainWindow::askToExport(const QString& kind)
{
    const QString folder = m_settings.value("exportFolder").toString();
    ExportDialog dialog(m_workspace, m_map->choice(), kind,
                        QFileInfo(folder).isDir() ? folder : toText(m_workspace.session.file().parent_path()), this);
    if (dialog.exec() == QDialog::Accepted) {
        m_settings.setValue("export", dialog.kind());
        m_settings.setValue("exportFolder", dialog.folder());
    }
}

void MainWindow::showState()
{
    const bool running = m_workspace.runner.isRunning();
    const bool hasRuns = !m_workspace.survey().runs().empty();
    if (hasRuns && !std::exchange(m_hadRuns, true) && (running || m_tabs->currentIndex() != LiveTab))
        m_tabs->setCurrentIndex(ReviewTab);
    m_hadRuns = hasRuns;
    if (const int page = hasRuns || m_tabs->currentIndex() >= CompareTab ? 1 : 0; page != m_pages->currentIndex()) {
        m_pages->setCurrentIndex(page);
        (page == 0 ? m_pages->currentWidget() : m_tabs->currentWidget())->setFocus();
    }
    m_classify->setEnabled(hasRuns && !running);
    m_continue->setVisible(m_workspace.runner.interrupted() != nullptr);
    m_cancel->setEnabled(running);
    m_species->setEnabled(hasRuns);
    setWindowTitle(toText(m_workspace.session.file().stem()));
}

void MainWindow::open(const Paths& paths)
{
    Paths files;
    QStringList feeds;
    for (const std::filesystem::path& path : paths) {
        if (isVideoFile(path) || (m_live->isVisible() && QFileInfo(toText(path)).isDir()))
            feeds << QFileInfo(toText(path)).absoluteFilePath();
        else
            files.push_back(path);
    }
    m_files->open(files);
    if (!feeds.isEmpty()) {
        turnTo(LiveTab);
        m_live->addSources(feeds);
    }
}

void MainWindow::reopenLastProject()
{
    if (const QString project = m_settings.value("project").toString(); QFileInfo::exists(project))
        m_workspace.session.openProject(toPath(project));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never a move: the file manager would then delete the photos.
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    Paths paths;
    for (const QUrl& url : event->mimeData()->urls())
        paths.push_back(toPath(url.toLocalFile()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(paths);
}

void MainWindow::changeEvent(QEvent* event)
{
    // Folders are moved and drives plugged in while another window is in front.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        m_notices->lookForMissing();
        m_models->refresh();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_workspace.errands.lane().isBusy() &&
        QMessageBox::question(this, tr("Quit"), tr("An export or import is not finished. Cancel it and quit?")) !=
            QMessageBox::Yes) {
        event->ignore();
        return;
    }
    m_live->stop();
    m_workspace.runner.cancel();
    m_workspace.errands.lane().cancel();
    m_settings.setValue("geometry", saveGeometry());
    for (const QSplitter* splitter : findChildren<QSplitter*>())
        if (!splitter->objectName().isEmpty())
            m_settings.setValue(splitter->objectName(), splitter->saveState());
    m_settings.setValue("model", toText(m_chooser->choice().model));
    m_settings.setValue("project", toText(m_workspace.session.file()));
    QMainWindow::closeEvent(event);
}

} // namespace weedscope::ui

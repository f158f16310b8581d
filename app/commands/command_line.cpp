#include "app/commands/command_line.h"

#include "app/commands/bench_options.h"
#include "app/commands/model_export.h"
#include "app/commands/model_kernels.h"
#include "app/commands/model_list.h"
#include "app/commands/survey_options.h"
#include "app/commands/watch.h"
#include "app/console/console.h"
#include "app/console/thread_limit.h"
#include "app/window/window.h"
#include "engine/core/files.h"
#include "engine/imaging/tiles.h"
#include "engine/opencl/aocx.h"
#include "engine/remote/client/caller.h"
#include "ui/session/jobs.h"

namespace weedscope::commands {
namespace {

using namespace console;

void addEngineOption(CLI::App& command, Options& options)
{
    command
        .add_option("--engine", options.engine,
                    "One that 'weedscope devices' lists, or servers as http://HOST:PORT,... (default: cpu)")
        ->transform(usualEngineId)
        ->option_text("ENGINE");
    addEngineFileOptions(command, options.engineOptions);
}

void addWorkOptions(CLI::App& command, Options& options)
{
    addModelOption(command, options.model);
    addNormaliseOption(command, options.normalisation);
    addThreadsOption(command, options.threads);
    command.add_option("--project", options.project, "Store the work in this project, which is made if it is new")
        ->option_text("FILE");
}

class CommandLine {
public:
    CommandLine()
    {
        m_program.add_option("PATH", m_options.paths, "Photos, folders or a project to open in the window")
            ->check(CLI::ExistingPath)
            ->option_text("...");
        addWorkOptions(m_program, m_options);
        addEngineOption(m_program, m_options);
        addTileOptions(m_program, m_options);
        addFormatOption(m_program, m_options.format);
        m_program.get_option("--format")->group("");
        m_program.require_subcommand(0, 1);
        addClassify();
        addWatch();
        addImport();
        addListings();
        addReview();
        addEvaluate();
        addExport();
        addBench();
        addExamples(add(m_program, "devices",
                        "List the engines, power meters and cameras, and why any cannot be used here", devices),
                    {"weedscope devices --format json"});
        addModel();
        m_program.add_subcommand("train", "Train a model on labelled photos");
        addExamples(m_program, {"weedscope                      open the window",
                                "weedscope paddock/             open it and name these photos",
                                "weedscope classify paddock/    name them with no window",
                                "weedscope classify --help      a command's options and examples"});
    }

    int run(int argc, char** argv)
    {
        // A complaint may quote an argument, which may be a stream's address with its password.
        m_program.failure_message([=](const CLI::App* program, const CLI::Error& error) {
            std::string text = CLI::FailureMessage::simple(program, error);
            for (const std::string_view word : std::span(argv, argc))
                if (const std::size_t at = text.find(word); at != std::string::npos && word.find("://") != word.npos)
                    text.replace(at, word.size(), withoutSecrets(word));
            return text;
        });
        if (const std::optional<int> code = parse(m_program, argc, argv))
            return *code;
        if (m_program.got_subcommand("train"))
            throw Error("'train' must come before its options");
        // Taken for a file, a stream would be named in full, in messages and in the project.
        for (const std::string& path : m_options.paths)
            if (!m_program.got_subcommand("watch") && path.find("://") != std::string::npos && !isThere(path))
                throw FileError(withoutSecrets(path), "only 'weedscope watch' reads from an address");
        // The window keeps the model that it had last, unless one is named.
        if (m_program.get_subcommands().empty() && m_program.count("--model") == 0)
            m_options.model.clear();
        opencl::refuseUnusedAocx(m_program.got_subcommand("bench") ? m_options.bench.engines
                                                                   : std::vector{m_options.engine},
                                 m_options.engineOptions);
        const ThreadLimit limit(m_options.threads);
        const remote::CallerScope caller({.note = message});
        return m_command(m_options);
    }

private:
    using Command = std::function<int(const Options&)>;

    CLI::App& add(CLI::App& parent, const char* name, const char* description, const Command& command)
    {
        CLI::App& subcommand = *parent.add_subcommand(name, description);
        subcommand.callback([this, command] { m_command = command; });
        addFormatOption(subcommand, m_options.format);
        return subcommand;
    }

    CLI::App& addOnProject(const char* name, const char* description, const Command& command)
    {
        CLI::App& subcommand = add(m_program, name, description, command);
        subcommand.add_option("--project", m_options.project, "The project")->required()->option_text("FILE");
        return subcommand;
    }

    void addClassify()
    {
        CLI::App& command = add(m_program, "classify", "Name the weed in each photo", classify);
        command.add_option("PATH", m_options.paths, "Photos, or folders to search at any depth")
            ->required()
            ->option_text("...");
        addTileOptions(command, m_options);
        const auto overlay = [this](const std::string& folder) {
            m_options.overlay = folder;
            if (m_options.tileSide == 0 && m_options.finder.empty())
                m_options.tileSide = usualTile;
        };
        command
            .add_option_function<std::string>("--overlay", overlay,
                                              "Save each photo with its species overlay here; of tiles, without --find")
            ->option_text("DIR");
        command.add_option("--masks", m_options.masks, "Save the finder's mask of each photo here, as a PNG")
            ->needs("--find")
            ->option_text("DIR");
        addEngineOption(command, m_options);
        addWorkOptions(command, m_options);
        addExamples(command,
                    {"weedscope classify IMG_0042.jpg", "weedscope classify paddock/ --format csv > paddock.csv",
                     "weedscope classify paddock/ --project paddock.weedscope",
                     "weedscope classify flight/ --tile --overlay flight-overlays",
                     "weedscope classify fallow/ --find plants --masks masks --format json"});
    }

    void addWatch()
    {
        CLI::App& command = add(m_program, "watch", "Name the weeds in cameras, streams, videos or a folder, live",
                                [this](const Options& options) { return watchSources(options, m_watch); });
        command
            .add_option("SOURCE", m_options.paths,
                        "A camera of 'weedscope devices', an rtsp:// or http:// address, a video, or a folder")
            ->required()
            ->option_text("...");
        addTileOptions(command, m_options);
        addEngineOption(command, m_options);
        addWorkOptions(command, m_options);
        addWatchOptions(command, m_watch);
        addExamples(command, {"weedscope watch /dev/video0 --find plants",
                              "weedscope watch rtsp://10.0.0.7/main --positions gpsd --project paddock.weedscope",
                              "weedscope watch drive.mp4 --find plants --every 5 --format json > drive.jsonl"});
    }

    void addImport()
    {
        CLI::App& command =
            add(m_program, "import", "Add new photos, labels, a track or map layers to a project", importPhotos);
        command.add_option("PATH", m_options.paths, "Photos, or folders; only those that the project lacks are named")
            ->option_text("...");
        command
            .add_option("--labels", m_options.labels, "A CSV of file names and labels, or a folder of class folders")
            ->option_text("LABELS");
        addImagesOption(command, m_options.images);
        command.add_option("--track", m_options.track, "A GPX track, to place the photos that have no position")
            ->option_text("FILE");
        addUtcOffsetOption(command, m_options.utcOffset, "How far the camera's clock is ahead of UTC");
        addTileOptions(command, m_options);
        addEngineOption(command, m_options);
        addWorkOptions(command, m_options);
        addLayerOptions(command, m_options.map);
        command.get_option("--project")->required();
        addExamples(command, {"weedscope import card/ --project paddock.weedscope --track walk.gpx --utc-offset +10:00",
                              "weedscope import --project paddock.weedscope --labels labels.csv"});

        CLI::App& moved = addOnProject("relink", "Find a project's missing photos in a folder", relink);
        moved.add_option("FOLDER", m_options.paths, "Where they are now, at any depth")
            ->required()
            ->expected(1)
            ->option_text(" ");
        addExamples(moved, {"weedscope relink archive/2026 --project paddock.weedscope"});
    }

    void addListings()
    {
        CLI::App& records = addOnProject("list", "List a project's photos and tiles, least sure first", list);
        addWordOption(
            records, "--sort", {"least-sure", "most-sure", "species", "file", "date", "state", "disagreement"},
            [this](int order) { m_options.order = static_cast<Order>(order); }, "The order");
        records.add_option("--limit", m_options.limit, "Only the first N")
            ->check(CLI::PositiveNumber)
            ->option_text("N");
        addFilterOptions(records, m_options.which);
        addExamples(records, {"weedscope list --project paddock.weedscope --state unsure --limit 20"});

        CLI::App& totals = addOnProject("summary", "Count a project's species, and give their cover", summary);
        addFilterOptions(totals, m_options.which);
        addExamples(totals, {"weedscope summary --project paddock.weedscope --from 2026-03-01"});
        addExamples(addOnProject("runs", "List a project's runs", runs),
                    {"weedscope runs --project paddock.weedscope"});
    }

    void addReview()
    {
        CLI::App& command = addOnProject("review", "Confirm, relabel, annotate or remove photos", review);
        command.add_option("PATH", m_options.paths, "Photos or folders of the project (default: those of the filter)")
            ->option_text("...");
        command.add_option("--tile-at", m_options.tileAt, "Only the tile or plant with this top left corner")
            ->delimiter(',')
            ->expected(2)
            ->allow_extra_args(false)
            ->option_text("X,Y");
        command.add_flag("--all", m_options.all, "Every photo");
        CLI::Option* confirm = command.add_flag("--confirm", m_options.confirm, "Take the present label as right");
        CLI::Option* relabel =
            command.add_option("--as", m_options.species, "Label as this species, which may be a new one")
                ->excludes(confirm)
                ->option_text("SPECIES");
        CLI::Option* clear =
            command.add_flag_callback(
                       "--clear", [this] { m_options.species = ""; }, "Take the review back")
                ->excludes(confirm, relabel);
        CLI::Option* note = command
                                .add_option_function<std::string>(
                                    "--note", [this](const std::string& text) { m_options.note = text; },
                                    "Write a note; an empty one clears it")
                                ->option_text("TEXT");
        command.add_flag("--remove", m_options.remove, "Take them out of the project; their files stay")
            ->excludes(confirm, relabel, clear, note);
        addFilterOptions(command, m_options.which);
        addExamples(
            command,
            {"weedscope review paddock/a.jpg --project paddock.weedscope --as 'Noogoora burr' --note 'by the gate'",
             "weedscope review --project paddock.weedscope --min-confidence 0.99 --confirm"});

        CLI::App& named = addOnProject("species", "Add a species to a project, or describe one", species);
        named.add_option("NAME", m_options.species, "Its name")->required()->option_text(" ");
        named
            .add_option_function<std::string>(
                "--taxon", [this](const std::string& taxon) { m_options.taxon = taxon; }, "Its scientific name")
            ->option_text("NAME");
        named.add_flag_callback(
            "--weed", [this] { m_options.isWeed = true; }, "It is a weed, as a new species is by default");
        named.add_flag_callback(
                 "--no-weed", [this] { m_options.isWeed = false; }, "It is a crop or the like")
            ->excludes("--weed");
        addExamples(named,
                    {"weedscope species Sorghum --project paddock.weedscope --taxon 'Sorghum bicolor' --no-weed"});
    }

    void addExport()
    {
        CLI::App& command = addOnProject("export", "Write a report, a table, a map or a dataset", exportProject);
        std::vector<std::string> kinds(ui::exportKinds.size());
        std::ranges::transform(ui::exportKinds, kinds.begin(), &ui::ExportKind::id);
        addWordOption(
            command, "--as", kinds, [this](int kind) { m_options.kind = ui::exportKinds.at(kind).id; }, "What to write")
            ->required()
            ->option_text("KIND");
        command.add_option("--out", m_options.out, "The file or folder to write")->required()->option_text("PATH");
        command.add_option("--context", m_options.context, "For weedcoco: facts about the field and camera, as JSON")
            ->option_text("FILE");
        command.add_option("--title", m_options.title, "For pdf: the title (default: the project's name)")
            ->option_text("TEXT");
        command
            .add_option("--photos", m_options.photosPerSpecies,
                        "For pdf: photos of each species (default: 10, or all of up to 100)")
            ->check(CLI::NonNegativeNumber)
            ->option_text("N");
        command.add_flag("--no-comparison", m_options.withoutComparison,
                         "For pdf: leave out the project's bench results");
        addThreadsOption(command, m_options.threads);
        addFilterOptions(command, m_options.which);
        addMapOptions(command, m_options.map);
        addExamples(
            command,
            {"weedscope export --project paddock.weedscope --as pdf --out report.pdf",
             "weedscope export --project paddock.weedscope --as csv --out lantana.csv --species Lantana",
             "weedscope export --project paddock.weedscope --as treatment --out spray.shp --cell 5 --buffer 2"});
    }

    void addEvaluate()
    {
        CLI::App& command = add(m_program, "evaluate", "Measure a model's accuracy on labelled photos", evaluate);
        command.add_option("LABELS", m_options.labels, "A CSV of file names and labels, or a folder of class folders")
            ->option_text(" ");
        addImagesOption(command, m_options.images);
        addEngineOption(command, m_options);
        addWorkOptions(command, m_options);
        command.add_option("--plot", m_options.out, "Save the plot of accuracy against confidence, as PNG or PDF")
            ->option_text("FILE");
        addWordOption(
            command, "--truth", {"both", "reviews", "labels"},
            [this](int truth) { m_options.truth = static_cast<Truth>(truth); },
            "Without LABELS, judge the project's results by")
            ->group("Filter");
        addScopeOptions(command, m_options.which);
        for (CLI::Option* option :
             command.get_options([](const CLI::Option* each) { return each->get_group() == "Filter"; }))
            option->excludes("LABELS");
        addExamples(command, {"weedscope evaluate labels.csv --images photos/ --plot reliability.png",
                              "weedscope evaluate --project paddock.weedscope --run 2 --compare 1",
                              "weedscope evaluate by-species/ --model mine.onnx --format json"});
    }

    void addBench()
    {
        CLI::App& timed = add(m_program, "bench", "Measure engines' time, power and accuracy", bench);
        addBenchOptions(timed, m_options);
        addExamples(timed, {"weedscope bench --threads 1 --batch 1",
                            "weedscope bench --engine cpu --engine gpu --labels test.csv --project devices.weedscope"});

        CLI::App& stored = addOnProject("compare", "Show, merge and export a project's bench results", compare);
        addCompareOptions(stored, m_options);
        addExamples(stored, {"weedscope compare --project devices.weedscope --merge laptop.weedscope",
                             "weedscope compare --project devices.weedscope --wall-log meter.csv",
                             "weedscope compare --project devices.weedscope --published --out table.tex",
                             "weedscope compare --project devices.weedscope --plot energy --out energy.pdf"});

        CLI::App& checked = add(m_program, "check", "Compare an engine with the reference, layer by layer", check);
        checked.add_option("PATH", m_options.paths, "Photos or folders to check with (default: made-up pictures)")
            ->option_text("...");
        addEngineOption(checked, m_options);
        addModelOption(checked, m_options.model);
        addNormaliseOption(checked, m_options.normalisation);
        addThreadsOption(checked, m_options.threads);
        addExamples(checked, {"weedscope check --engine gpu", "weedscope check --engine gpu paddock/"});
    }

    void addModel()
    {
        CLI::App& model =
            *m_program.add_subcommand("model", "List the models, look at one, or export it")->require_subcommand(1);
        const auto addOnModel = [&](const char* name, const char* description, const Command& command) -> CLI::App& {
            CLI::App& subcommand = add(model, name, description, command);
            subcommand
                .add_option("MODEL,--model", m_options.model,
                            "A name that 'model list' gives, or an ONNX file (default: deepweeds)")
                ->option_text("MODEL");
            addNormaliseOption(subcommand, m_options.normalisation);
            return subcommand;
        };
        for (CLI::App* each :
             {&model, &addOnModel("info", "Show a model's classes, layers, cost and origin", modelInfo)})
            addExamples(*each, {"weedscope model info", "weedscope model info mine.onnx --format json"});

        addExamples(
            add(model, "list", "List the models that --model takes by name, with their cost and scores", modelList),
            {"weedscope model list"});

        CLI::App& exported = addOnModel("export", "Write a model for Triton and KServe, or for FINN", modelExport);
        CLI::App& targets = *exported.add_option_group("What to write")->require_option(1);
        targets.add_option("--triton", m_options.out, "A model repository, in this folder")->option_text("DIR");
        targets.add_option("--qonnx", m_options.out, "A QONNX file")
            ->each([this](const std::string&) { m_options.kind = "qonnx"; })
            ->option_text("FILE");
        addExamples(exported, {"weedscope model export mine.onnx --triton serving",
                               "weedscope model export mine.onnx --qonnx mine-for-finn.onnx"});

        CLI::App& kernels =
            addOnModel("kernels", "Write a model's kernels for Intel's FPGA SDK for OpenCL", modelKernels);
        kernels.add_option("--out", m_options.out, "The .cl file to write")->required()->option_text("FILE");
        addExamples(kernels, {"weedscope model kernels --out deepweeds.cl"});
    }

    CLI::App m_program{"Names the weeds in field photos. With no command, opens the window.", "weedscope"};
    Options m_options;
    ui::WatchRequest m_watch;
    Command m_command = showWindow;
};

} // namespace

int runCommandLine(int argc, char** argv)
{
    return CommandLine().run(argc, argv);
}

} // namespace weedscope::commands

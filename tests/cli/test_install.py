"""make install, the man page, the completions and the package."""
import os
import re
import subprocess
from pathlib import Path

from support import FIXTURES, ROOT, SOURCE_FOLDERS, Case

OPTION = r"--[a-z][\w-]*"
# Makes a release of the plain build, which is there already.
NO_LTO = "LTO="


class Install(Case):
    def shell(self, *command, cwd=None):
        environment = {key: value for key, value in os.environ.items() if "MAKE" not in key}
        done = subprocess.run(list(map(str, command)), cwd=cwd or self.scratch, text=True,
                              capture_output=True, env=environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout + done.stderr

    def options_by_command(self):
        commands = re.findall(r"^  (\w+)  ", self.text("--help").split("Commands:")[1], re.M)
        return {name: set(re.findall(f"^  (?:-\\w, )?({OPTION})", self.text(name, "-h"), re.M))
                for name in commands}

    def does_the_main_job(self, program):
        self.shell(program, "import", FIXTURES / "jprofiler/shop.txt", "--db", "x.db")
        self.assertIn("Hot path", self.shell(program, "x.db"))

    def test_install_and_uninstall(self):
        places = f"DESTDIR={self.scratch}/a root", "PREFIX=/opt/p"
        self.shell("make", "install", NO_LTO, *places, cwd=ROOT)
        prefix = self.scratch / "a root/opt/p"
        self.assertEqual({file.name for file in prefix.rglob("*") if file.is_file()},
                         {"proftree", "proftree.1", "_proftree"})
        self.does_the_main_job(prefix / "bin/proftree")
        self.shell("make", "uninstall", *places, cwd=ROOT)
        self.assertEqual([file for file in prefix.rglob("*") if file.is_file()], [])

    def test_only_the_release_is_optimised_at_link_time(self):
        build = self.scratch / "build"
        plan = self.shell("make", "-n", "-j1", "all", "install", f"BUILD={build}", "LTO=-flto",
                          "CFLAGS=-Dmine", "PREFIX=/p", cwd=ROOT)
        commands = {output: line.split() for line in plan.splitlines()
                    for output in re.findall(f" -o {re.escape(str(build))}/(\\S+)", line)}
        self.assertLessEqual({"proftree", "release/proftree"}, set(commands))
        for output, words in commands.items():
            self.assertIn("-Dmine", words, output)
            self.assertEqual("-flto" in words, output.startswith("release/"), output)
        self.assertIn(f'{build}/release/proftree "/p/bin/proftree"', plan)

    def test_the_package_names_its_libraries_and_runs(self):
        package = ROOT / re.search(r"build/\S+\.deb",
                                   self.shell("make", "deb", NO_LTO, cwd=ROOT))[0]
        self.shell("dpkg-deb", "--extract", package, "root")
        program = self.scratch / "root/usr/bin/proftree"
        self.does_the_main_job(program)
        depends = re.findall(r"(?:^|[,|] )([^\s,]+)",
                             self.shell("dpkg-deb", "--field", package, "Depends"))
        provided = {Path(file).name for file in self.shell("dpkg", "--listfiles", *depends).split()}
        needed = set(re.findall(r"NEEDED +(\S+)", self.shell("objdump", "-p", program)))
        self.assertTrue(needed)
        self.assertEqual(needed - provided, set())

    def test_the_tarball_holds_every_source(self):
        tarball = ROOT / re.search(r"build/\S+\.tar\.gz", self.shell("make", "dist", cwd=ROOT))[0]
        self.shell("tar", "-xf", tarball, "--strip-components=1")
        planned = set(re.findall(r"CC (\S+\.c)", self.shell("make", "-n")))
        self.assertEqual(planned, {str(file.relative_to(ROOT)) for top in SOURCE_FOLDERS
                                   for file in (ROOT / top).rglob("*.c")})

    def test_the_man_page_has_every_command_and_option(self):
        self.assertEqual(self.shell("groff", "-man", "-ww", "-z", ROOT / "build/proftree.1"), "")
        page = self.shell("groff", "-man", "-Tascii", "-P-cbou", "-rHY=0",
                          ROOT / "build/proftree.1")
        expected = self.options_by_command()
        listed = re.findall(f"^ {{7}}(?:-\\w, )?({OPTION})", page.split("\nOPTIONS")[1], re.M)
        self.assertEqual(set(listed), set().union(*expected.values()))
        for command in expected:
            self.assertRegex(page, f"\n {{7}}{command}\\b")

    def bash_offers(self, *words):
        script = ('. "$0"; COMP_WORDS=(proftree "$@"); COMP_CWORD=$#; _proftree; '
                  'echo "${COMPREPLY[@]}"')
        return set(self.shell("bash", "-c", script, ROOT / "build/proftree.bash", *words).split())

    def test_bash_completes_what_help_lists(self):
        expected = self.options_by_command()
        self.assertEqual(self.bash_offers(""), set(expected))
        for command, options in expected.items():
            self.assertEqual(self.bash_offers(command, "--"), options, command)
        self.assertEqual(self.bash_offers("top", "--sort", "p"), {"per-call"})
        self.assertEqual(self.bash_offers("top", "--sort", "=", "p"), {"per-call"})
        self.assertEqual(self.bash_offers("top", "--color", "="), {"auto", "always", "never"})
        self.assertEqual(self.bash_offers("top", "--format", "j"), {"jprofiler", "jfr"})

    def test_zsh_completes_what_help_lists(self):
        script = ('_arguments() { print -l -- "$@" }; words=(proftree $2 --); CURRENT=3; '
                  'PREFIX=--; complete() { . $1 }; complete $1')
        for command, options in self.options_by_command().items():
            specs = self.shell("zsh", "-fc", script, "zsh", ROOT / "build/_proftree", command)
            self.assertEqual(set(re.findall(f"^\\*({OPTION})", specs, re.M)), options, command)

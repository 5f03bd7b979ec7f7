Name:           gpumemstress
Version:        0.3.0
Release:        1%{?dist}
Summary:        Stress test, fault finder and benchmark for NVIDIA GPUs
License:        MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  binutils-devel
BuildRequires:  gcc
BuildRequires:  m4
BuildRequires:  make
BuildRequires:  pkgconfig(check)
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(liblz4)
BuildRequires:  pkgconfig(libxxhash)
BuildRequires:  pkgconfig(libzstd)

# The program opens these with dlopen, which hides them from rpm.
Recommends:     libcuda.so.1()(64bit)
Recommends:     libnvidia-ml.so.1()(64bit)

%description
gpumemstress tests the memory and the arithmetic of GPUs, the links between
them and the driver's compiler, at the speed of the hardware, and verifies
every result. When one is wrong, it runs experiments that say whether the fault
lies in the card, the driver or the user's own kernel. It also measures
bandwidth and arithmetic rates, and compares drivers, runs and whole fleets.

It needs NVIDIA's driver, but no CUDA toolkit.

%prep
%autosetup
# Expand the PTX from its sources, and do not use the copy in the tarball.
touch ptx/prelude.m4

%build
%configure --disable-silent-rules --without-cuda-toolkit --docdir=%{_docdir}/%{name}
%make_build

%install
%make_install

%check
%make_build check VERBOSE=1

%files
%license COPYING
%doc %{_docdir}/%{name}
%{_bindir}/%{name}
%{_mandir}/man1/%{name}.1*
%{_datadir}/%{name}
%{_datadir}/bash-completion
%{_datadir}/fish
%{_datadir}/zsh

%changelog
* Mon Jan 04 2027 The gpumemstress developers <maintainers@users.noreply.gpumemstress.example> - 0.3.0-1
- Capture and replay the kernels of a program, and check them on the CPU
- Test data paths, a whole matrix product and long random programs
- List actions and trends for a fleet; NEWS has the upgrade steps

* Sat Dec 26 2026 The gpumemstress developers <maintainers@users.noreply.gpumemstress.example> - 0.2.0-1
- Test arithmetic, tensor cores, registers and the links between GPUs
- Add the commands doctor and fuzz, and limits of your own with --require

* Fri Dec 25 2026 The gpumemstress developers <maintainers@users.noreply.gpumemstress.example> - 0.1.0-1
- Initial package
